//! Build time against run time, for each compiler with and without optimisation: two tables and a chart.

use super::{Options, build, generated_code, median};
use crate::real::{self, Program};
use crate::{Configuration, Result};
use rcc_tests::Scratch;
use std::fmt::Write;
use std::path::Path;

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 400.0;
const MARGIN: f64 = 60.0;

/// In milliseconds.
#[derive(Clone, Copy)]
struct Point {
    build: f64,
    run: f64,
}

pub fn run(options: &Options, file: &Path) -> Result<()> {
    let at_level = |level: &str| build::configurations(&Options { level: level.to_owned(), ..options.clone() });
    let configurations: Vec<Configuration> = ["0", "2"].into_iter().flat_map(at_level).collect();
    let programs = real::select(&options.names)?;
    let mut rows =
        programs.iter().map(|program| measure(options, program, &configurations)).collect::<Result<Vec<_>>>()?;
    let mean = |column: usize, field: fn(&Point) -> f64| {
        (rows.iter().map(|row| field(&row[column]).ln()).sum::<f64>() / rows.len() as f64).exp()
    };
    let means = (0..configurations.len())
        .map(|column| Point { build: mean(column, |point| point.build), run: mean(column, |point| point.run) });
    let means: Vec<Point> = means.collect();
    let labels: Vec<String> = configurations.iter().map(|it| format!("{} -O{}", it.compiler, it.level)).collect();
    rows.push(means.clone());
    let names: Vec<&str> = programs.iter().map(|program| program.name).chain(["geometric mean"]).collect();
    print_table("Build, wall ms", &labels, &names, &rows, |point| point.build);
    print_table("Run, CPU ms", &labels, &names, &rows, |point| point.run);
    Ok(std::fs::write(file, draw(&labels, &means)?)?)
}

fn measure(options: &Options, program: &Program, configurations: &[Configuration]) -> Result<Vec<Point>> {
    let dir = Scratch::new();
    let builds: Vec<_> = configurations.iter().map(|configuration| dir.path(&configuration.to_string())).collect();
    let mut build_times = Vec::new();
    for (configuration, output) in configurations.iter().zip(&builds) {
        let mut samples: Vec<f64> = Vec::new();
        while samples.is_empty() || samples.iter().sum::<f64>() < options.seconds * 1e3 {
            samples.push(program.build_command(configuration, output)?.run().checked()?.wall.as_secs_f64() * 1e3);
        }
        build_times.push(median(samples));
    }
    let run_times = generated_code::times(options, program, &builds)?;
    Ok(build_times.into_iter().zip(run_times).map(|(build, run)| Point { build, run }).collect())
}

fn print_table(title: &str, labels: &[String], names: &[&str], rows: &[Vec<Point>], field: fn(&Point) -> f64) {
    println!("\n| {title} | {} |\n| --- |{}", labels.join(" | "), " ---: |".repeat(labels.len()));
    for (name, row) in names.iter().zip(rows) {
        println!("| {name} |{}", row.iter().map(|point| format!(" {:.0} |", field(point))).collect::<String>());
    }
}

/// An SVG with a logarithmic axis for build time.
fn draw(labels: &[String], points: &[Point]) -> std::result::Result<String, std::fmt::Error> {
    let decades = || points.iter().map(|point| point.build.log10());
    let (first, last) = (decades().fold(f64::MAX, f64::min).floor(), decades().fold(f64::MIN, f64::max).ceil());
    let top = (points.iter().map(|point| point.run).fold(0.0, f64::max) * 1.1 / 250.0).ceil() * 250.0;
    let x = |build: f64| MARGIN + (build.log10() - first) / (last - first) * (WIDTH - 2.0 * MARGIN);
    let y = |run: f64| HEIGHT - MARGIN - run / top * (HEIGHT - 1.5 * MARGIN);
    let (left, right, bottom) = (MARGIN, WIDTH - MARGIN, HEIGHT - MARGIN);

    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {HEIGHT}' font-family='sans-serif' font-size='13'>\n"
    );
    writeln!(svg, "<rect width='{WIDTH}' height='{HEIGHT}' fill='white'/>")?;
    let text = |svg: &mut String, (x, y): (f64, f64), anchor: &str, words: &str| {
        writeln!(svg, "<text x='{x:.0}' y='{y:.0}' text-anchor='{anchor}'>{words}</text>")
    };
    for build in (first as i32..=last as i32).map(|decade| 10_f64.powi(decade)) {
        writeln!(svg, "<path d='M{:.0} {:.0}V{bottom}' stroke='#ddd'/>", x(build), y(top))?;
        text(&mut svg, (x(build), bottom + 18.0), "middle", &format!("{} s", build / 1e3))?;
    }
    for run in (0..=(top / 250.0) as i32).map(|step| f64::from(step) * 250.0) {
        writeln!(svg, "<path d='M{left} {:.0}H{right}' stroke='#ddd'/>", y(run))?;
        text(&mut svg, (left - 6.0, y(run) + 4.0), "end", &format!("{} s", run / 1e3))?;
    }
    text(&mut svg, (WIDTH / 2.0, HEIGHT - 16.0), "middle", "build time, source to executable")?;
    text(&mut svg, (10.0, 18.0), "start", "run time (geometric means; lower and further left is better)")?;
    for (label, point) in labels.iter().zip(points) {
        let colour = if label.starts_with("rcc") { "#d9480f" } else { "#495057" };
        writeln!(svg, "<circle cx='{:.0}' cy='{:.0}' r='6' fill='{colour}'/>", x(point.build), y(point.run))?;
        // Peers that lie close together get their labels on opposite sides.
        let offset = if label.starts_with("gcc") || label.starts_with("rcc") { 22.0 } else { -12.0 };
        text(&mut svg, (x(point.build), y(point.run) + offset), "middle", label)?;
    }
    Ok(svg + "</svg>\n")
}
