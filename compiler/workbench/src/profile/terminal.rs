//! A profile as text.

use std::fmt::Write;

use super::Profile;

const TEXT_WIDTH: usize = 60;

impl Profile {
    /// The summary, and the first `rows` of each table.
    pub fn text(&self, rows: usize) -> String {
        let mut text = self.summary().join("\n") + "\n";
        for table in &self.tables {
            _ = writeln!(text, "\n{}, in {}", table.title, table.unit);
            let shown = || table.rows.iter().take(rows);
            let width = shown().map(|row| row.name.chars().count()).max().unwrap_or(0);
            for row in shown() {
                let source: String = row
                    .text
                    .chars()
                    .filter(|letter| !letter.is_control())
                    .take(TEXT_WIDTH)
                    .collect();
                let line = format!(
                    "{:8.0} {:5.1}%  {:width$}  {source}",
                    row.amount,
                    table.percent(row),
                    row.name
                );
                _ = writeln!(text, "{}", line.trim_end());
            }
            if table.rows.len() > rows {
                let rest: f64 = table.rows[rows..].iter().map(|row| row.amount).sum();
                _ = writeln!(
                    text,
                    "{rest:8.0} {:5.1}%  {} more",
                    100.0 * rest / table.whole,
                    table.rows.len() - rows
                );
            }
        }
        text
    }
}
