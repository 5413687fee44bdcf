//! The data of a bar chart, which both the screen and the HTML page draw.

use std::cmp::Reverse;

#[derive(Clone)]
pub struct Bar {
    pub label: String,
    /// The number of messages that the bar stands for.
    pub count: u64,
}

pub struct Chart {
    pub title: &'static str,
    pub bars: Vec<Bar>,
}

impl Chart {
    /// A chart of `bars`, with the tallest first.
    pub fn tallest_first(title: &'static str, bars: impl Iterator<Item = Bar>) -> Self {
        let mut bars: Vec<_> = bars.collect();
        bars.sort_by_key(|bar| Reverse(bar.count));
        Self { title, bars }
    }

    /// At most `most` bars. If the chart has more, the last bar stands for all that do not fit.
    pub fn shortened(&self, most: usize) -> Vec<Bar> {
        let mut shown = self.bars.clone();
        if shown.len() > most {
            let rest = shown.split_off(most - 1);
            let count = rest.iter().map(|bar| bar.count).sum();
            shown.push(Bar { label: format!("{} others", rest.len()), count });
        }
        shown
    }
}
