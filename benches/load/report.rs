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
            let medians = samples.map(|mut samples| {
                samples.sort_by(f64::total_cmp);
                samples[samples.len() / 2]
            });
            let show = |value: f64| format!("{value:.*}", if value < 1000.0 { 2 } else { 0 });
            print_row(scenario, figure, medians.map(show));
            if figure == CPU_PER_TURN {
                print_row(scenario, "against the floor", medians.map(|cpu| show(cpu / medians[0])));
            }
        }
    }
}

fn print_row(scenario: &str, figure: &str, cells: [impl std::fmt::Display; 4]) {
    let [floor, textbook, text, json] = cells;
    println!(
        "| {scenario:14} | {figure:21} | {floor:>8} | {textbook:>8} | {text:>14} | {json:>14} |"
    );
}
