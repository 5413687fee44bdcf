//! What the solvers of all threads share.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::candidate::Candidates;
use super::ciphers::{CipherSet, CribFilter};
use super::prior::{Outlook, Prior};
use super::verdict::{CERTAIN, Standing, Verdict};
use crate::base::{Alphabet, Error};
use crate::cipher::{Caesar, Direction, Key, Recipe, Rule};
use crate::kernel::Kernel;
use crate::options::{Cipher, Digits, Method, Options};
use crate::score::crib::{Cribs, Finds};
use crate::score::letters::LetterRows;
use crate::score::spelling::MOST_LETTERS;
use crate::score::{Family, Languages};

pub struct Setup {
    pub languages: Arc<Languages>,
    pub ciphers: Arc<CipherSet>,
    pub kernel: Kernel,
    /// The shift, if it was given.
    pub shift: Option<i64>,
    /// For the methods that count letters: each family's rows.
    pub letter_rows: Option<Vec<LetterRows>>,
    /// For each family, if there are any.
    pub cribs: Vec<Cribs>,
    /// The same in small letters, for the judge.
    pub crib_texts: Vec<String>,
    /// And as they were given.
    pub given_cribs: Vec<String>,
    /// For each cipher with small keys. They are made on first use.
    pub crib_filters: OnceLock<Vec<CribFilter>>,
    /// The rules that the user has given, over each alphabet that can have them.
    pub given: Vec<Rule>,
    /// Whether every message is searched for spans.
    pub spans: bool,
    /// Whether the words of a message can show that only part of it is shifted.
    pub can_see_spans: bool,
    /// Whether a message may be given spans without that having been asked for.
    pub may_take_spans: bool,
    /// Whether a text is the matches of a pattern, with line ends between.
    pub has_picks: bool,
}

impl Setup {
    pub fn new(options: &Options, ciphers: Arc<CipherSet>) -> Result<Self, Error> {
        let (languages, kernel) = (ciphers.context.languages.clone(), ciphers.context.kernel);
        let Options { shift, method, spans, .. } = *options;
        let unscored = languages.families.iter().find(|family| family.models.is_empty());
        if let (Some(Family { alphabet, .. }), None) =
            (unscored, shift.or(options.key.as_ref().map(|_| 0)))
        {
            return Err(Error::new(format!(
                "no chosen language is written in the alphabet '{alphabet}'; choose another \
                 language, give the shift, or train a model"
            )));
        }
        if spans && method != Method::Model {
            return Err(Error::new(format!(
                "spans are found by their words, and not by the method '{method}'"
            )));
        }
        let lacks_words = |f: &&Family| spans && (f.models.is_empty() || f.alphabet.contains(' '));
        if let Some(Family { alphabet, .. }) = languages.families.iter().find(lacks_words) {
            return Err(Error::new(format!(
                "spans are found by their words, which needs a language that is written in the \
                 alphabet '{alphabet}', and spaces that stay"
            )));
        }
        let spec = ciphers.context.spec(Direction::Decrypt);
        let cribs_over = |(number, family): (u8, &Family)| {
            Cribs::new(&options.crib, number, Caesar::new(&family.alphabet, spec))
        };
        let cribs = languages.numbered().filter(|_| !options.crib.is_empty()).map(cribs_over);
        let cribs = cribs.collect::<Result<_, _>>()?;
        let rows = languages.families.iter().map(|family| LetterRows::new(family, method));
        let letter_rows = (method != Method::Model).then(|| rows.collect());
        let is_odd = |alphabet: &&Alphabet| !alphabet.keeps_case() || alphabet.len() > MOST_LETTERS;
        let clash = match languages.families.iter().map(|family| &family.alphabet).find(is_odd) {
            _ if method != Method::Model => Some(format!("the method '{method}'")),
            odd => odd.map(|odd| {
                format!("the alphabet '{odd}', which is not one of up to {MOST_LETTERS} letters")
            }),
        };
        if let Some(clash) = clash.filter(|_| ciphers.is_wide) {
            return Err(Error::new(format!("other ciphers and wrappings cannot go with {clash}")));
        }
        let crib_texts = options.crib.iter().map(|crib| crib.to_lowercase()).collect();
        let has_picks = options.only.is_some();
        let of_shift = |(number, family): (u8, &Family)| {
            Some(Recipe::of_shift(Key::caesar(number, family.alphabet.reduce(shift?))).rule)
        };
        let given = match &ciphers.told[..] {
            [Rule { cipher: Cipher::Caesar, .. }, ..] if shift.is_some() => {
                languages.numbered().filter_map(of_shift).collect()
            }
            told => told.to_vec(),
        };
        let has_words = |family: &Family| !family.models.is_empty() && family.alphabet.keeps_case();
        let can_see_spans = spans
            || (languages.families.iter().all(has_words)
                && ciphers.searched.contains(&Cipher::Caesar));
        let is_all_shifted = options.no_spans || has_picks || options.digits != Digits::Keep;
        Ok(Self {
            crib_filters: OnceLock::new(),
            given,
            can_see_spans,
            may_take_spans: spans || (can_see_spans && !is_all_shifted),
            ciphers,
            crib_texts,
            given_cribs: options.crib.clone(),
            has_picks,
            languages,
            kernel,
            shift,
            letter_rows,
            cribs,
            spans,
        })
    }

    /// The verdict that takes `shift` on trust, over the first alphabet.
    pub fn told(&self, shift: i64) -> Verdict {
        let first = &self.languages.families[0];
        let key = Key::caesar(0, first.alphabet.reduce(shift));
        let lang = first.models.first().map_or(0, |model| model.0);
        Verdict { key, lang, standing: Standing::Unsure, hiddenness: 0, confidence: CERTAIN }
    }

    /// The verdict on a message that no key changes: whatever the key, the text is right.
    pub fn blank(&self) -> Verdict {
        Verdict { standing: Standing::Blank, ..self.told(0) }
    }

    /// The outlook of a message that stands alone, whose key is among those `given` if there are any.
    pub fn outlook<'a>(&self, given: &'a [Rule]) -> Outlook<'a> {
        Outlook {
            languages: self.languages.costs,
            plain: 0,
            partial: 0,
            whole: 0,
            other: 0,
            sampled: 0,
            expects_spans: self.spans,
            markup: Some(0),
            given,
            is_cipher_known: self.ciphers.is_known(),
        }
    }

    /// Whether a message may be under Caesar's cipher, if its key is among those `given`.
    pub fn has_shifts(&self, given: &[Rule]) -> bool {
        given.first().map_or(self.ciphers.searched.contains(&Cipher::Caesar), |rule| {
            rule.cipher == Cipher::Caesar
        })
    }

    /// Drops the shifts among `candidates` that the user has ruled out.
    #[inline]
    pub fn keep_allowed(&self, prior: &Prior, candidates: &mut Candidates) {
        let given = prior.outlook.given;
        if !given.is_empty() || !self.has_shifts(given) {
            candidates
                .list
                .retain(|own| own.is_plain() || given.contains(&Recipe::of_shift(own.key).rule));
        }
    }

    /// Whether `text` has digits that a key moves.
    pub fn has_digits(&self, text: &[u8]) -> bool {
        self.ciphers.context.digits == Digits::Shift && text.iter().any(u8::is_ascii_digit)
    }

    /// Widens a `span` of `text` over the numbers beside it, if keys move digits.
    pub fn take_in_digits(&self, text: &[u8], span: &mut Range<usize>) {
        if self.ciphers.context.digits != Digits::Keep {
            span.start -=
                text[..span.start].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
            let after = text[span.end..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit() || b" .,:-".contains(byte));
            let last = after.zip(1..).filter(|pair| pair.0.is_ascii_digit()).last();
            span.end += last.map_or(0, |pair| pair.1);
        }
    }

    /// Whether the key is known, so that no message says anything of it.
    pub fn is_told(&self) -> bool {
        !self.ciphers.told.is_empty()
    }

    pub fn has_cribs(&self) -> bool {
        !self.cribs.is_empty()
    }

    pub fn find_cribs(&self, text: &[u8]) -> Finds {
        let mut finds = Finds::new();
        self.cribs.iter().for_each(|cribs| cribs.find(text, &mut finds));
        finds
    }
}

#[cfg(test)]
impl Setup {
    pub fn english() -> Self {
        Self::of("en", Kernel::default())
    }

    pub fn of(lang: &str, kernel: Kernel) -> Self {
        let options =
            Options { lang: crate::model::Model::builtin(lang).unwrap(), ..Options::default() };
        Self::new(&options, CipherSet::new(&options, kernel).unwrap()).unwrap()
    }
}
