//! The order of a search: the cheap proposals come first, until one plaintext reads well.
//!
//! The stages share a list of `texts`. The first is the message as it came, and the others are what
//! is left once some layers are taken off the message.

use std::ops::ControlFlow;

use super::content::{Content, shows_layer, with_layout};
use super::peeled::Peeled;
use super::sample::has_spaces;
use super::search::Search;
use super::symbols::may_be_symbol_shift;
use super::{inner_codings, layers, signs};
use crate::base::terminal::ESC;
use crate::ciphers::{Parts, Stage};
use crate::options::Cipher;
use crate::recipe::{Key, Recipe, Rule};
use crate::score::noise;
use crate::tuning::search::{FLUENT, WORDY};

/// A message may have this many trials, or thrice as many in a thorough search, and one more for
/// each of its bytes.
const BASE_TRIALS: usize = 128;

impl Search<'_, '_> {
    /// Has the judge price the likely recipes of `parts`. The judge is left with no trials if the
    /// message is only data.
    ///
    /// `shift` is the message's best shift, if the caller has already scored the shifts.
    pub(super) fn run(&mut self, parts: Parts, shift: Option<Key>) {
        let Some(Content { text, has_title }) = Content::of(&parts, self.judge.scorer) else {
            return self.run_on_content(parts, shift);
        };
        // The shift of the whole message may have been swayed by the title.
        self.run_on_content(vec![text], shift.filter(|_| !has_title));
        self.judge.change_recipes(|recipe| with_layout(recipe, has_title));
    }

    /// What [`run`](Self::run) does once the layout is out of the way.
    fn run_on_content(&mut self, parts: Parts, shift: Option<Key>) {
        let mut texts = vec![Peeled::as_it_came(parts)];
        self.most_trials = BASE_TRIALS * if self.is_thorough { 3 } else { 1 } + texts[0].len();
        if !self.is_narrow() && !self.is_thorough && self.is_only_data(&mut texts) {
            return self.judge.trials.clear();
        }
        if self.is_sparing && !self.is_promising(&mut texts) {
            self.has_spared = true;
            return self.judge.trials.clear();
        }
        self.judge.begin(&texts[0].parts, self.is_thorough);
        if let Some(key) = shift {
            self.try_rule(&texts[0], Recipe::of_shift(key).rule);
        }
        // Where the stages stopped does not matter, since the judge holds all that they found.
        let _ = self.run_stages(&mut texts, shift.is_some());
    }

    /// Whether the message `texts[0]` is data that hides no text. Finding that out may unfold the
    /// message's layers into `texts`.
    fn is_only_data(&self, texts: &mut Vec<Peeled>) -> bool {
        if !texts[0].is_data() {
            return false;
        }
        // No coding of a text is one symbol over and over.
        let is_one_symbol = |part: &Vec<u8>| part.iter().all(|byte| *byte == part[0]);
        if !self.config.options.unwrap || texts[0].parts.iter().all(is_one_symbol) {
            return true;
        }
        layers::unfold(texts, false);

        let is_list = |part: &Vec<u8>| part.contains(&b' ') && !inner_codings::is_in_pairs(part);
        let hides_coding = |text| self.hides_coding(text, false);
        // A reversal changes no counts of bytes, so a reversed text is data if its source is.
        let mut forward = texts.iter().filter(|text| !text.is_reversed());
        forward.clone().skip(1).all(Peeled::is_data)
            && (texts[0].parts.iter().any(is_list) || !forward.any(hides_coding))
    }

    /// Whether `text` is a coding under some short key.
    fn hides_coding(&self, text: &Peeled, is_sparing: bool) -> bool {
        inner_codings::find(self.config, text, is_sparing).flatten().next().is_some()
    }

    /// Whether the message `texts[0]`, or what some layers leave of it, is likely enough to hide words
    /// for a sparing search. Finding that out unfolds the message's layers into `texts`.
    fn is_promising(&self, texts: &mut Vec<Peeled>) -> bool {
        if !self.wants_coding && texts[0].parts.iter().any(|part| signs::may_have_key(part)) {
            return true;
        } else if !self.config.options.unwrap {
            return false;
        }
        if texts.len() == 1 {
            layers::unfold(texts, false);
        }
        texts.iter().any(|text| !text.is_only_reordered() && text.may_be_words())
            || self.hides_coding(&texts[0], true)
    }

    /// Ends the search if it `is_done`. A thorough search never ends early.
    fn stop_if(&self, is_done: bool) -> ControlFlow<()> {
        if is_done && !self.is_thorough {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Goes through the stages until a plaintext reads well enough. If `has_shift`, the best shift
    /// of the message as it came has been tried already.
    fn run_stages(&mut self, texts: &mut Vec<Peeled>, has_shift: bool) -> ControlFlow<()> {
        self.settle_on_shift(&texts[0])?;
        if self.config.options.unwrap && texts.len() == 1 {
            layers::unfold(texts, false);
        }
        if let Some(unpacked) = texts.iter().find(|text| text.is_unpacked()) {
            self.judge.add_unpacked(&unpacked.parts, self.prior(unpacked, unpacked.recipe));
            texts.retain(Peeled::is_unpacked);
        }
        texts.iter_mut().for_each(Peeled::check_reversed_shape);
        for text in texts.iter().filter(|text| !text.is_reversed()) {
            self.judge.add_data(&text.parts, self.prior(text, text.recipe));
        }
        if self.is_sparing {
            let count = texts.len();
            texts.retain(|text| {
                text.is_only_reordered() || text.is_unpacked() || text.may_be_words()
            });
            self.has_spared |= texts.len() < count;
        }
        for is_reversed in [false, true] {
            for text in texts.iter().filter(|text| text.is_reversed() == is_reversed) {
                self.try_short_keys(text, has_shift);
            }
            self.stop_if(self.judge.is_settled(WORDY))?;
        }
        for text in texts.iter() {
            self.try_stage(text, Stage::Middling, |_| true);
        }
        self.try_inner_codings(texts)?;
        self.try_long_keys(texts)
    }

    /// Ends the search if a bare shift already makes good prose of `message`. Only a shift that
    /// takes in symbols or digits could give such words too, so those ciphers are still tried.
    fn settle_on_shift(&mut self, message: &Peeled) -> ControlFlow<()> {
        let Some(first) = message.parts.first() else { return ControlFlow::Break(()) };
        let Some(best) = self.judge.best() else { return ControlFlow::Break(()) };
        let shift = best.recipe.rule.shift();
        // Under a keyword with some equal letters, or an affine key, a shift may get part of the
        // words right. So shifted text is held to a higher standard than unchanged text.
        let is_settled = self.judge.is_settled(if shift == 0 { WORDY } else { FLUENT });
        let is_prose = !self.is_thorough
            && self.given.is_empty()
            && is_settled
            && has_spaces(first)
            && !noise::may_be_hex(first)
            && !(self.config.options.unwrap && shows_layer(first));
        if !is_prose {
            return ControlFlow::Continue(());
        }
        let may_shift_symbols = !self.config.languages.families[0].alphabet.is_latin()
            || may_be_symbol_shift(first, shift.min(25));
        self.try_stage(message, Stage::Short, |cipher| {
            (may_shift_symbols && cipher == Cipher::Ascii94)
                || (shift != 0 && cipher == Cipher::Alnum36)
        });
        ControlFlow::Break(())
    }

    /// Tries on `text` the given keys, no cipher at all, the keys of one number, and the keys that
    /// cribs point to.
    fn try_short_keys(&mut self, text: &Peeled, has_shift: bool) {
        for &rule in self.given {
            self.try_rule(text, rule);
        }
        if !text.has_spoilt_shape || self.is_thorough {
            self.try_rule(text, Rule::PLAIN);
        }
        let is_caesar_done = has_shift && text.recipe == Recipe::PLAIN && !self.is_thorough;
        self.try_stage(text, Stage::Short, |cipher| !is_caesar_done || cipher != Cipher::Caesar);
        if !self.config.lowercase_cribs.is_empty() && !self.judge.has_words(WORDY) {
            self.try_small_keys_for_cribs(text);
            if !text.is_reversed() {
                self.try_long_keys_for_cribs(text);
            }
        }
    }

    /// Tries the recipes in which a coding, such as Base64, lies inside the cipher.
    fn try_inner_codings(&mut self, texts: &[Peeled]) -> ControlFlow<()> {
        let config = self.config;
        let is_coloured = texts[0].parts.iter().any(|part| part.contains(&ESC));
        let may_hide_coding =
            config.options.unwrap && (self.is_thorough || is_coloured || self.judge.may_be_data());
        for text in texts.iter().filter(|text| may_hide_coding && !text.is_reversed()) {
            self.stop_if(self.judge.has_words(WORDY))?;
            self.has_spared |= self.is_sparing && inner_codings::spares_keys(text);
            for inner in inner_codings::find(config, text, self.is_sparing).flatten() {
                let prior = self.prior(&inner, inner.recipe);
                self.judge.add(inner.recipe, Rule::PLAIN, &inner.parts, prior);
            }
        }
        ControlFlow::Continue(())
    }

    /// Tries keywords and repeating XOR, then substitutions, and then a wider search for keywords.
    fn try_long_keys(&mut self, texts: &[Peeled]) -> ControlFlow<()> {
        // Under a key of one number, text with a keyword reads no better than noise. So even poor
        // words show that there is no keyword.
        let enough = if self.config.is_cipher_known() { FLUENT } else { WORDY / 2 };
        self.stop_if(self.judge.has_words(enough))?;
        let mut promising = Vec::new();
        for text in texts {
            if self.try_stage(text, Stage::Long, |_| true) {
                promising.push(text);
            }
            self.stop_if(self.judge.is_settled(FLUENT))?;
        }
        for text in texts {
            self.try_stage(text, Stage::Alphabet, |_| true);
            let is_substitution = || self.judge.best().is_some_and(|best| best.is_substitution());
            self.stop_if(self.judge.is_settled(WORDY) && is_substitution())?;
        }
        for text in promising {
            self.try_stage(text, Stage::Longer, |_| true);
            self.stop_if(self.judge.is_settled(FLUENT))?;
        }
        ControlFlow::Continue(())
    }
}
