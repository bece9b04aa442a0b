//! The table at the end: the median of each figure over the rounds.

use crate::process::Contender;
use crate::scenarios::CPU_PER_TURN;

struct Row {
    scenario: &'static str,
    figure: &'static str,
    samples: [Vec<f64>; Contender::ALL.len()],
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

    pub fn print(self) {
        print_row("Players", "Figure", ["Floor", "Textbook", "Nimatron, text", "Nimatron, JSON"]);
        print_row("---", "---", ["---:"; 4]);
        for Row { scenario, figure, samples } in self.0 {
            print_row(scenario, figure, samples.clone().map(median));
            if figure == CPU_PER_TURN {
                // Each against the floor of its own round.
                let floor = &samples[Contender::Floor as usize];
                let ratios = |cpu: &Vec<f64>| {
                    cpu.iter().zip(floor).map(|(cpu, floor)| cpu / floor).collect()
                };
                print_row(
                    scenario,
                    "against the floor",
                    samples.each_ref().map(ratios).map(median),
                );
            }
        }
    }
}

fn median(mut samples: Vec<f64>) -> String {
    samples.sort_by(f64::total_cmp);
    let median = samples[samples.len() / 2];
    format!("{median:.*}", if median < 1000.0 { 2 } else { 0 })
}

fn print_row(scenario: &str, figure: &str, cells: [impl std::fmt::Display; 4]) {
    let [floor, textbook, text, json] = cells;
    println!(
        "| {scenario:14} | {figure:21} | {floor:>8} | {textbook:>8} | {text:>14} | {json:>14} |"
    );
}
