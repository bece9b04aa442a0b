//! The scenarios' table, with the median of each figure over the rounds, and the limits on it.

use std::io;

use crate::process::Contender;
use crate::scenarios::{CPU_PER_TURN, FEW_BUSY, SESSION_MEMORY, WAITING};

/// The most CPU that a turn may take, as a multiple of the baseline's.
const MOST_AGAINST_BASELINE: f64 = 1.05;
const MOST_WAITING_KB: f64 = 3.0;

struct Row {
    scenario: &'static str,
    figure: &'static str,
    samples: [Vec<f64>; Contender::Page as usize + 1],
}

impl Row {
    fn median(&self, contender: Contender) -> Option<f64> {
        median(self.samples[contender as usize].clone())
    }

    /// Each sample is set against the yardstick's sample of the same round.
    fn median_ratio(&self, contender: Contender, yardstick: Contender) -> Option<f64> {
        let pairs = self.samples[contender as usize].iter().zip(&self.samples[yardstick as usize]);
        median(pairs.map(|(sample, base)| sample / base).collect())
    }
}

#[derive(Default)]
pub struct Report(Vec<Row>);

impl Report {
    pub fn add(
        &mut self,
        scenario: &'static str,
        contender: Contender,
        figures: Vec<(&'static str, f64)>,
    ) {
        for (figure, value) in figures {
            let found =
                self.0.iter().position(|row| (row.scenario, row.figure) == (scenario, figure));
            let index = found.unwrap_or_else(|| {
                self.0.push(Row { scenario, figure, samples: Default::default() });
                self.0.len() - 1
            });
            self.0[index].samples[contender as usize].push(value);
        }
    }

    pub fn print(&self) {
        let all = Contender::all();
        print_row("Players", "Figure", all.iter().map(|it| format!("{it:?}")));
        print_row("---", "---", all.iter().map(|_| "---:".to_owned()));
        for row in &self.0 {
            print_row(row.scenario, row.figure, all.iter().map(|&it| cell(row.median(it))));
            let yardsticks = [Contender::Floor, Contender::Baseline, Contender::Text];
            for yardstick in
                yardsticks.into_iter().filter(|it| row.figure == CPU_PER_TURN && all.contains(it))
            {
                let ratios = all.iter().map(|&it| cell(row.median_ratio(it, yardstick)));
                print_row(row.scenario, &format!("against {yardstick:?}"), ratios);
            }
        }
    }

    /// With no baseline there is no ratio to it, and so that limit cannot be missed.
    pub fn missed_limits(&self) -> Vec<String> {
        let missed = self.0.iter().filter_map(|row| match (row.scenario, row.figure) {
            (FEW_BUSY, CPU_PER_TURN) => row
                .median_ratio(Contender::Text, Contender::Baseline)
                .filter(|&ratio| ratio > MOST_AGAINST_BASELINE)
                .map(|ratio| format!("a turn takes {ratio:.3} times the baseline's CPU")),
            (WAITING, SESSION_MEMORY) => row
                .median(Contender::Text)
                .filter(|&kilobytes| kilobytes > MOST_WAITING_KB)
                .map(|kilobytes| format!("a waiting session holds {kilobytes:.3} kB")),
            _ => None,
        });
        missed.collect()
    }
}

/// How a part ends: it fails if it has missed anything.
pub fn verdict(missed: &[String]) -> io::Result<()> {
    if missed.is_empty() { Ok(()) } else { Err(io::Error::other(missed.join("; "))) }
}

fn median(mut samples: Vec<f64>) -> Option<f64> {
    samples.sort_by(f64::total_cmp);
    samples.get(samples.len() / 2).copied()
}

/// A scenario that has failed can leave a contender with no figure.
fn cell(figure: Option<f64>) -> String {
    figure.map_or_else(String::new, |it| format!("{it:.*}", if it < 1000.0 { 2 } else { 0 }))
}

fn print_row(scenario: &str, figure: &str, cells: impl Iterator<Item = String>) {
    let cells: String = cells.map(|cell| format!(" {cell:>8} |")).collect();
    println!("| {scenario:14} | {figure:21} |{cells}");
}
