//! Prints the benchmark's cycles and sizes beside the peers'. `--record` also writes them to
//! `figures.tsv` and to the manual.
#![expect(clippy::disallowed_methods, reason = "the table and the manual are files")]

mod compile;
mod measure;

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;

use measure::{Figures, Row};
use rayon::prelude::*;

/// The manual has the report between two of these.
const MARK: &str = "<!-- figures -->\n";

fn group(row: &Row, peer: usize) -> &'static str {
    match (row.program.ends_with(".bas"), row.kind.as_str(), peer) {
        (true, _, 0) => "Listings, against BASIC compilers",
        (true, ..) => "Listings, against native compilers",
        (false, "frames", _) => "Game frames, against native compilers",
        (false, ..) => "Game kernels, against native compilers",
    }
}

fn report(rows: &[Row]) -> std::io::Result<String> {
    let mut ratios: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    let mut text =
        "| Program | Bytes | Cycles | x BASIC compilers | x native compilers |\n".to_owned();
    text += "|---|--:|--:|--:|--:|\n";
    for row in rows.iter().filter(|row| row.amount.is_none()) {
        let Figures { cycles, bytes } = row.recorded;
        let timed = if cycles > 0 { cycles.to_string() } else { String::new() };
        _ = write!(text, "| {:22} | {bytes:5} | {timed:>8} |", row.program);
        for (peer, theirs) in row.peers.iter().enumerate() {
            let ratio = theirs.map(|theirs| theirs as f64 / cycles as f64);
            _ = write!(
                text,
                " {:>5} |",
                ratio.map(|ratio| format!("{ratio:.2}")).unwrap_or_default()
            );
            ratio
                .into_iter()
                .for_each(|ratio| ratios.entry(group(row, peer)).or_default().push(ratio));
        }
        text += "\n";
    }
    text += "\n| Geometric mean | |\n|---|--:|\n";
    for (group, ratios) in ratios {
        let mean = ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64;
        _ = writeln!(text, "| {group:38} | {:.2} |", mean.exp());
    }
    Ok(text + &features(rows)?)
}

fn features(rows: &[Row]) -> std::io::Result<String> {
    let mut text =
        "\n| Feature | Few | Cycles a frame | Many | Cycles a frame |\n|---|--:|--:|--:|--:|\n"
            .to_owned();
    for sizes in rows.chunk_by(|a, b| a.program == b.program).filter(|sizes| sizes.len() > 1) {
        let source = std::fs::read_to_string(measure::folder().join(&sizes[0].program))?;
        let title = source.lines().next().unwrap_or_default().trim_start_matches("// ");
        _ = write!(text, "| {title:52} |");
        for Row { amount, recorded, .. } in sizes {
            _ = write!(text, " {:2} | {:5} |", amount.unwrap_or_default(), recorded.cycles);
        }
        text += "\n";
    }
    Ok(text)
}

fn record(rows: &[Row]) -> Result<(), Box<dyn Error>> {
    let path = measure::folder().join("figures.tsv");
    let old = std::fs::read_to_string(&path)?;
    let mut lines: Vec<_> = old.lines().map(String::from).collect();
    for (line, Row { recorded: Figures { cycles, bytes }, .. }) in lines[1..].iter_mut().zip(rows) {
        let given = line.rsplitn(3, '\t').last().unwrap_or_default();
        *line = format!("{given}\t{cycles}\t{bytes}");
    }
    std::fs::write(&path, lines.join("\n") + "\n")?;
    let path = measure::folder().join("../../docs/performance.md");
    let old = std::fs::read_to_string(&path)?;
    let [before, _, after] = old.split(MARK).collect::<Vec<_>>()[..] else {
        return Err("the manual has no place for the figures".into());
    };
    Ok(std::fs::write(&path, [before, &report(rows)?, after].join(MARK))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut rows = measure::rows();
    rows.par_iter_mut().try_for_each(|row| row.measure().map(|figures| row.recorded = figures))?;
    print!("{}", report(&rows)?);
    if std::env::args().any(|argument| argument == "--record") {
        record(&rows)?;
    }
    Ok(())
}
