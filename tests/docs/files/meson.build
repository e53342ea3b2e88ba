project('app', 'c')
executable('app', 'main.c', 'util.c')
