//! Bar charts in the terminal.

use buckler_dice::Distribution;

use crate::cli::output::{BOLD, DIM, paint, say};
use crate::odds::{Bins, percent};

const MOST_ROWS: usize = 24;
const COLUMNS: f64 = 44.0;

pub fn distribution(title: &str, distribution: &Distribution) {
    let bins = Bins::new(&[distribution], MOST_ROWS).fill(distribution);
    let tallest = bins.iter().map(|bin| bin.chance).fold(0.0, f64::max);
    bars(title, tallest, bins.into_iter().map(|bin| (bin.label, bin.chance, percent(bin.chance))).collect());
}

/// Each row is a label, a length on a scale that ends at `full`, and a figure.
pub fn bars(title: &str, full: f64, rows: Vec<(String, f64, String)>) {
    let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0);
    say(format!("\n{}", paint(BOLD, title)));
    for (label, length, figure) in rows {
        say(format!("{label:>width$} {figure:>6} {}{}", paint(DIM, '│'), bar(length / full)));
    }
}

fn bar(share: f64) -> String {
    const ENDS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (share * COLUMNS * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ENDS[eighths % 8]
}
