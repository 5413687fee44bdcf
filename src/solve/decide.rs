//! The decision on one message. This is the only source of a confidence.
//!
//! Each candidate has a *weight*: its prior chance times the odds of its score. Noise has a weight
//! too. The confidence in a candidate is its share of all the weight.

use smallvec::SmallVec;

use super::candidate::{Candidate, Candidates, Kind};
use super::odds::odds;
use super::prior::Prior;
use super::verdict::{Answer, CERTAIN, SUREST, Standing, Verdict, probability};
use crate::base::Eighths;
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

/// The weights of one message's candidates, and the choice among the candidates.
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

/// The weights of a message's explanations, added up by their kind.
#[derive(Default)]
struct Sums {
    /// The weight of all candidates and their variants.
    candidates: f64,
    /// The weight of plain text, in any language and alphabet.
    plain: f64,
    /// The weight of the shifts that can be written, shift 0 and variants included.
    shifts: f64,
    /// The weight of the ciphers that the run cannot write.
    rival_ciphers: f64,
    /// The weight of noise that was never shifted.
    plain_noise: f64,
    /// The weight of noise that was shifted like any other message, but for what a candidate has taken.
    shifted_noise: f64,
}

impl Sums {
    /// Counts a `candidate` that has this `weight`.
    #[inline(always)]
    fn add(&mut self, candidate: &Candidate, weight: f64) {
        let with_variants = weight * f64::from(1.0 + candidate.variants);
        self.candidates += with_variants;
        match candidate.kind {
            Kind::Recipe(_) if candidate.is_rival => self.rival_ciphers += weight,
            Kind::Shift | Kind::AroundMarkup(_) if !candidate.is_rival => {
                self.shifts += with_variants
            }
            _ => {}
        }
        self.plain += if candidate.is_plain() { weight } else { 0.0 };
    }

    /// Whether a `candidate` of this `weight` explains the message better than everything that
    /// would leave the message as it came.
    #[inline(always)]
    fn is_worth_choosing(&self, candidate: &Candidate, weight: f64, prior: &Prior) -> bool {
        let Self { plain, shifts, rival_ciphers, plain_noise, shifted_noise, .. } = *self;
        match candidate.kind {
            _ if candidate.is_plain() => plain >= plain_noise + shifted_noise + rival_ciphers,
            Kind::Shift | Kind::AroundMarkup(_) => {
                // Noise that was shifted has some key too, and the shift that reads best is the
                // best guess at that key. So the shifts share the weight of shifted noise.
                let with_noise = 1.0 + shifted_noise / shifts.max(f64::MIN_POSITIVE.sqrt());
                (weight - plain) * with_noise > plain_noise + rival_ciphers
            }
            Kind::Recipe(_) if prior.outlook.is_cipher_known => weight > plain,
            Kind::Spans(_) | Kind::Recipe(_) => {
                weight > plain + plain_noise + shifted_noise + rival_ciphers
            }
        }
    }
}

/// The best score of the candidates that can be written and whose prior `chances` are above zero.
/// Odds are taken against this score, so that they stay within the range of a float.
#[inline(always)]
fn top_score(list: &[Candidate], chances: &[f64]) -> Eighths {
    let possible = list
        .iter()
        .zip(chances)
        .filter(|(candidate, chance)| **chance > 0.0 && !candidate.is_rival);
    possible.map(|(candidate, _)| candidate.score).max().unwrap_or(0)
}

/// Weighs the `candidates` for one message by their `prior`. A message changes only if its best
/// candidate is likelier than everything that would leave the message as it came: plain text,
/// noise, and a cipher that the run cannot write.
#[inline]
pub fn decide(candidates: &Candidates, prior: &Prior) -> Decision {
    let list = &candidates.list;
    let mut weights: SmallVec<[f64; 8]> =
        list.iter().map(|candidate| f64::from(prior.of(candidate))).collect();
    let top = top_score(list, &weights);
    let noise = odds(candidates.noise - top);
    let mut sums = Sums {
        plain_noise: noise * f64::from(prior.of_plain_noise()),
        shifted_noise: noise * f64::from(prior.of_shifted_noise()),
        ..Sums::default()
    };
    let mut best = None;
    let mut best_weight = 0.0;
    for (number, (candidate, weight)) in list.iter().zip(&mut weights).enumerate() {
        *weight *= odds(candidate.score - top);
        if candidate.kind == Kind::Shift {
            // Noise that has kept the key of its neighbours comes out right under that key.
            let as_noise =
                (noise * f64::from(prior.of_noise_keeping(candidate.key))).min(sums.shifted_noise);
            *weight += as_noise;
            sums.shifted_noise -= as_noise;
        }
        sums.add(candidate, *weight);
        if !candidate.is_rival && *weight > best_weight {
            best = Some(number);
            best_weight = *weight;
        }
    }
    Decision {
        choice: best.filter(|&number| sums.is_worth_choosing(&list[number], best_weight, prior)),
        weights,
        plain: sums.plain,
        total: sums.candidates + sums.plain_noise + sums.shifted_noise,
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
            let plain = candidates.list.iter().find(|candidate| candidate.is_plain());
            let lang = plain.map_or(0, |plain| plain.lang);
            let key = Key::default();
            return Verdict {
                key,
                lang,
                standing: Standing::Unexplained,
                hiddenness: 0,
                confidence: 0,
            }
            .into();
        };
        let confidence = self.confidence(candidates, number);
        let Candidate { key, lang, .. } = *candidate;
        let mut plan = candidates.plan(candidate);
        // A lone span is exactly as sure as its message, and no span is less sure than that.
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
        let weights = weighed.filter(|(candidate, _)| wanted(candidate)).map(|(_, weight)| weight);
        weights.sum::<f64>() / self.total
    }

    /// The answers for the candidates with these `numbers`, beside another answer that has the
    /// confidence `taken`. The runners-up share what that answer leaves, and none gets more than
    /// `most`.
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
