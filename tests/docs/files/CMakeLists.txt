cmake_minimum_required(VERSION 3.13)
project(app C)
add_executable(app main.c util.c)
