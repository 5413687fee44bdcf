//! The decision on one message. This is the only source of a confidence.

use smallvec::SmallVec;

use super::candidate::{Candidate, Candidates, Kind};
use super::odds::odds;
use super::prior::Prior;
use super::verdict::{Answer, CERTAIN, SUREST, Standing, Verdict, probability};
use crate::recipe::Key;

/// The confidence in what has `weight` out of a `total`.
#[inline]
fn confidence(weight: f64, total: f64) -> u16 {
    ((weight / total * f64::from(CERTAIN) + 0.5) as u16).min(SUREST)
}

/// The confidence in one span of a message, whose rivals together have these odds against it.
pub fn span_confidence(rivals: f64) -> u16 {
    confidence(1.0, 1.0 + rivals)
}

pub struct Decision {
    /// The number of the candidate to write, or `None` if nothing explains the message.
    pub choice: Option<usize>,
    /// For each candidate: its prior times the odds of its score.
    weights: SmallVec<[f64; 8]>,
    /// The weight of plain text, in any language and alphabet.
    plain: f64,
    /// The weight of all candidates, and of noise.
    total: f64,
}

/// Weighs the `candidates` for one message by their `prior`. A message changes only if its best
/// candidate is likelier than everything that would leave it as it came: plain text, noise, and a
/// cipher that the run cannot write.
#[inline]
pub fn decide(candidates: &Candidates, prior: &Prior) -> Decision {
    let list = &candidates.list;
    let mut weights: SmallVec<[f64; 8]> = list.iter().map(|own| f64::from(prior.of(own))).collect();
    let possible =
        list.iter().zip(&weights).filter(|(own, chance)| **chance > 0.0 && !own.is_rival);
    let top = possible.map(|(own, _)| own.score).max().unwrap_or(0);
    let mut total = 0.0;
    let mut plain = 0.0;
    let mut shifts = 0.0;
    let mut other_ciphers = 0.0;
    let mut best: Option<(usize, f64)> = None;
    for (number, (candidate, weight)) in list.iter().zip(&mut weights).enumerate() {
        *weight *= odds(candidate.score - top);
        total += *weight * f64::from(1.0 + candidate.variants);
        match candidate.kind {
            Kind::Recipe(_) if candidate.is_rival => other_ciphers += *weight,
            Kind::Shift | Kind::AroundMarkup(_) if !candidate.is_rival => {
                shifts += *weight * f64::from(1.0 + candidate.variants)
            }
            _ => {}
        }
        plain += if candidate.is_plain() { *weight } else { 0.0 };
        if !candidate.is_rival && *weight > best.map_or(0.0, |best| best.1) {
            best = Some((number, *weight));
        }
    }
    let noise = odds(candidates.noise - top);
    let plain_noise = noise * f64::from(prior.of_plain_noise());
    let shifted_noise = noise * f64::from(prior.of_shifted_noise());
    // Noise that was shifted has some key too, and the shift that reads best is the best guess at it.
    let with_noise = 1.0 + shifted_noise / shifts.max(f64::MIN_POSITIVE.sqrt());
    let is_better_than_leaving = |candidate: &Candidate, weight: f64| match candidate.kind {
        _ if candidate.is_plain() => plain >= plain_noise + shifted_noise + other_ciphers,
        Kind::Shift | Kind::AroundMarkup(_) => {
            (weight - plain) * with_noise > plain_noise + other_ciphers
        }
        Kind::Recipe(_) if prior.outlook.is_cipher_known => weight > plain,
        Kind::Spans(_) | Kind::Recipe(_) => {
            weight > plain + plain_noise + shifted_noise + other_ciphers
        }
    };
    let choice = best.filter(|&(number, weight)| is_better_than_leaving(&list[number], weight));
    Decision {
        choice: choice.map(|choice| choice.0),
        weights,
        plain,
        total: total + plain_noise + shifted_noise,
    }
}

impl Decision {
    /// The chance that candidate `number` gives the right text, or with `None` that the message is
    /// plain text as it came.
    #[inline]
    pub fn confidence(&self, candidates: &Candidates, number: Option<usize>) -> u16 {
        let changing = number.filter(|&number| !candidates.list[number].is_plain());
        confidence(changing.map_or(self.plain, |number| self.weights[number]), self.total)
    }

    /// The answer that writes candidate `number`, or with `None` leaves the message.
    #[inline]
    pub fn answer(&self, candidates: &Candidates, number: Option<usize>) -> Answer {
        let Some(candidate) = number.map(|number| &candidates.list[number]) else {
            let lang = candidates.list.iter().find(|own| own.is_plain()).map_or(0, |own| own.lang);
            let key = Key::default();
            return Verdict { key, lang, standing: Standing::Left, hiddenness: 0, confidence: 0 }
                .into();
        };
        let confidence = self.confidence(candidates, number);
        let Candidate { key, lang, .. } = *candidate;
        let mut plan = candidates.plan(candidate);
        if let Some([only]) = plan.as_mut().map(|plan| &mut plan.spans[..]) {
            only.confidence = confidence;
        }
        for span in plan.iter_mut().flat_map(|plan| &mut plan.spans) {
            span.confidence = span.confidence.max(confidence);
        }
        Answer {
            verdict: Verdict { key, lang, standing: Standing::Unsure, hiddenness: 0, confidence },
            plan,
        }
    }

    /// The chance that one of the candidates that are `wanted` is right.
    pub fn chance(&self, candidates: &Candidates, wanted: impl Fn(&Candidate) -> bool) -> f64 {
        let weighed = candidates.list.iter().zip(&self.weights);
        weighed.filter(|entry| wanted(entry.0)).map(|entry| entry.1).sum::<f64>() / self.total
    }

    /// The answers for the candidates with these `numbers`, beside another answer that has the
    /// confidence `taken`. They share what that answer leaves, and none gets more than `most`.
    pub fn runners_up(
        &self,
        candidates: &Candidates,
        numbers: &[usize],
        taken: u16,
        most: Option<u16>,
    ) -> Vec<Answer> {
        let claimed: f64 = numbers.iter().map(|&number| self.weights[number]).sum();
        let total = self.total.max(claimed / (1.0 - probability(taken)));
        let answer = |&number: &usize| {
            let mut answer = self.answer(candidates, Some(number));
            answer.verdict.confidence =
                confidence(self.weights[number], total).min(most.unwrap_or(CERTAIN));
            answer
        };
        numbers.iter().map(answer).collect()
    }

    /// The numbers of the candidates that can be written, the likeliest first.
    pub fn ranking(&self, candidates: &Candidates) -> Vec<usize> {
        let list = &candidates.list;
        let mut numbers: Vec<_> =
            (0..list.len()).filter(|&number| !list[number].is_rival).collect();
        numbers.sort_by(|&a, &b| {
            self.weights[b].total_cmp(&self.weights[a]).then(list[b].score.cmp(&list[a].score))
        });
        numbers
    }
}
