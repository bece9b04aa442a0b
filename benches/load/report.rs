//! The table at the end: the median of each figure over the rounds.

use crate::process::Contender;
use crate::scenarios::CPU_PER_TURN;

struct Row {
    scenario: &'static str,
    figure: &'static str,
    samples: [Vec<f64>; Contender::Page as usize + 1],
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
        let all = Contender::all();
        print_row("Players", "Figure", all.iter().map(|it| format!("{it:?}")));
        print_row("---", "---", all.iter().map(|_| "---:".to_owned()));
        for Row { scenario, figure, samples } in self.0 {
            let of = |contender: Contender| &samples[contender as usize];
            print_row(scenario, figure, all.iter().map(|&it| median(of(it).clone())));
            let yardsticks = [Contender::Floor, Contender::Baseline, Contender::Text];
            for yardstick in
                yardsticks.into_iter().filter(|it| figure == CPU_PER_TURN && all.contains(it))
            {
                // Each against the yardstick of its own round.
                let ratios =
                    |&it| of(it).iter().zip(of(yardstick)).map(|(cpu, base)| cpu / base).collect();
                print_row(
                    scenario,
                    &format!("against {yardstick:?}"),
                    all.iter().map(ratios).map(median),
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

fn print_row(scenario: &str, figure: &str, cells: impl Iterator<Item = String>) {
    let cells: String = cells.map(|cell| format!(" {cell:>8} |")).collect();
    println!("| {scenario:14} | {figure:21} |{cells}");
}
