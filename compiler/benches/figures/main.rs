//! Prints the benchmark's cycles and sizes beside the peers'. `--record` writes them to the table.
#![allow(clippy::disallowed_methods, reason = "the table is a file")]

mod measure;

use std::collections::BTreeMap;
use std::process::ExitCode;

use measure::{Figures, Row};

fn group(row: &Row, peer: usize) -> &'static str {
    match (row.program.ends_with(".bas"), row.kind.as_str(), peer) {
        (true, _, 0) => "listings against the best BASIC compiler",
        (true, ..) => "listings against SDCC",
        (false, "frames", _) => "game frames against SDCC",
        (false, ..) => "game kernels against SDCC",
    }
}

fn record(measured: &BTreeMap<String, Figures>) -> std::io::Result<()> {
    let path = measure::folder().join("figures.tsv");
    let updated = |line: &str| {
        let fields: Vec<_> = line.split('\t').collect();
        match measured.get(fields[0]) {
            Some(Figures { cycles, bytes }) => {
                format!("{}\t{cycles}\t{bytes}\n", fields[..5].join("\t"))
            }
            None => format!("{line}\n"),
        }
    };
    std::fs::write(&path, std::fs::read_to_string(&path)?.lines().map(updated).collect::<String>())
}

fn main() -> std::io::Result<ExitCode> {
    let mut measured = BTreeMap::new();
    let mut ratios: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    let rows = measure::rows();
    println!(
        "{:22}{:>10}{:>10}{:>7}{:>9}{:>9}",
        "program", "cycles", "recorded", "bytes", "x BASIC", "x SDCC"
    );
    for row in &rows {
        let Ok(figures) =
            row.measure().inspect_err(|why| println!("{:22}failed: {why}", row.program))
        else {
            continue;
        };
        print!(
            "{:22}{:10}{:10}{:7}",
            row.program, figures.cycles, row.recorded.cycles, figures.bytes
        );
        for (peer, cycles) in row.peers.iter().enumerate() {
            let ratio = cycles.map(|cycles| cycles as f64 / figures.cycles as f64);
            print!("{:>9}", ratio.map_or("-".into(), |ratio| format!("{ratio:.2}")));
            ratio
                .into_iter()
                .for_each(|ratio| ratios.entry(group(row, peer)).or_default().push(ratio));
        }
        println!();
        measured.insert(row.program.clone(), figures);
    }
    for (group, ratios) in ratios {
        let mean = ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64;
        println!("{group}: {:.2}x, the geometric mean of {}", mean.exp(), ratios.len());
    }
    if std::env::args().any(|argument| argument == "--record") {
        record(&measured)?;
    }
    Ok(if measured.len() == rows.len() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
