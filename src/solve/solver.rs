//! The steps that give each message of a batch its verdict, for one thread.

use super::audit::Auditor;
use super::caesar::Cascade;
use super::counting::Counting;
use super::lean::Leaner;
use super::neighbours::{Place, Run};
use super::setup::Setup;
use super::spans::Spanner;
use super::verdict::{Answer, Detail, Texts, Verdict, Verdicts};
use super::wide::{Filter, Search, borrow};
use crate::base::Flaw;
use crate::cipher::{Key, Plan, Recipe};
use crate::options::Cipher;
use crate::score::{Family, KeySet, WordScores};

pub struct Solver<'a> {
    setup: &'a Setup,
    pub detail: Detail,
    /// The scores of words, which all steps share.
    words: WordScores<'a>,
    cascade: Cascade<'a>,
    counting: Option<Counting<'a>>,
    wide: Option<(Filter<'a>, Search<'a>)>,
    spanner: Option<Spanner<'a>>,
    leaner: Leaner<'a>,
    /// Made on first use.
    auditor: Option<Auditor<'a>>,
}

impl<'a> Solver<'a> {
    pub fn new(setup: &'a Setup, detail: Detail) -> Self {
        let is_allowed = |key: Key| match setup.shift {
            Some(shift) => key.shift == setup.languages.family(key).alphabet.reduce(shift),
            None => {
                setup.ciphers.searched.contains(&Cipher::Caesar)
                    || setup.ciphers.told.contains(&Recipe::of_shift(key).rule)
            }
        };
        Self {
            setup,
            detail,
            words: WordScores::new(&setup.languages, setup.kernel),
            cascade: Cascade::new(setup),
            counting: Counting::new(setup),
            wide: setup.ciphers.is_wide.then(|| (Filter::new(setup), Search::new(setup))),
            spanner: setup.spans.then(|| Spanner::new(setup, detail, is_allowed)),
            leaner: Leaner::new(setup, detail),
            auditor: None,
        }
    }

    /// For a shift that was given, finds only each message's alphabet and language.
    fn take_shift(&mut self, shift: i64, texts: Texts, verdicts: &mut Verdicts) {
        let (told, families) = (self.setup.told(shift), &self.setup.languages.families);
        verdicts.fill(texts.messages.len(), told);
        if families.len() == 1 && (self.detail == Detail::Key || families[0].models.len() <= 1) {
            return;
        }
        for (verdict, text) in verdicts.list.iter_mut().zip(texts.iter()) {
            let given = |family: &Family| {
                family.occurs_in(text).then(|| family.alphabet.reduce(shift)).into_iter().collect()
            };
            let (keys, finds): (KeySet, _) =
                (families.iter().map(given).collect(), self.setup.find_cribs(text));
            if let Some(best) = self.cascade.rescorer.weigh_each(text, &keys, &finds).first() {
                *verdict = Verdict { key: best.key, lang: best.lang, ..told };
            }
        }
    }

    /// Judges each text alone: under one shift, then under other recipes, then in spans.
    pub fn solve(&mut self, texts: Texts, verdicts: &mut Verdicts) {
        let (setup, set, detail) = (self.setup, &self.setup.ciphers, self.detail);
        let searched = self.wide.as_ref().map_or(&[Cipher::Caesar][..], |wide| wide.1.ciphers);
        match (&set.told[..], setup.shift, &mut self.counting) {
            (&[rule], ..) if set.is_known() && !setup.spans => {
                let recipe = Recipe::PLAIN.with(rule);
                let verdict = Verdict { key: recipe.key(), ..setup.told(0) };
                let plan = Some(Plan::whole(recipe, 0));
                return self.impose(&Answer { verdict, plan }, texts, verdicts);
            }
            (_, Some(shift), _) if !set.is_wide && !setup.spans => {
                self.take_shift(shift, texts, verdicts)
            }
            (.., Some(counting)) => counting.solve(texts, detail, verdicts),
            _ if searched.contains(&Cipher::Caesar) => {
                self.cascade.solve(&mut self.words, texts, detail, verdicts)
            }
            _ => verdicts.fill(texts.messages.len(), setup.blank()),
        }
        if let Some((filter, search)) = &mut self.wide {
            filter.widen((&mut self.words, search), texts, verdicts);
        }
        if let Some(spanner) = &mut self.spanner {
            let search = self.wide.as_mut().map(|wide| &mut wide.1);
            spanner.refine((&mut self.words, search), texts, verdicts);
        }
    }

    /// Gives each text the recipe of `pooled`, the answer for all of its input. Under `spans`, that
    /// is the only recipe that they may have.
    pub fn impose(&mut self, pooled: &Answer, texts: Texts, verdicts: &mut Verdicts) {
        if !self.setup.spans {
            verdicts.fill(texts.messages.len(), pooled.verdict);
            return verdicts.plans.common.clone_from(&pooled.plan);
        }
        let rule = pooled.verdict.recipe(pooled.plan.as_ref()).rule;
        self.spanner =
            Some(Spanner::new(self.setup, self.detail, |key| Recipe::of_shift(key).rule == rule));
        if let Some((_, search)) = &mut self.wide {
            (search.ciphers, search.told) = (&[], vec![rule]);
        }
        self.solve(texts, verdicts);
    }

    pub fn reads_as_one(&mut self, block: &[u8], lines: &[&[u8]]) -> bool {
        self.wide.as_mut().is_some_and(|wide| wide.1.reads_as_one(block, lines))
    }

    /// Lets the unsure lean on their neighbours, later ones too if `ahead`.
    pub fn lean(&mut self, place: Place, texts: Texts, ahead: bool, verdicts: &mut Verdicts) {
        let run = Run { messages: place.0, verdicts, setting: place.1 };
        let has_recipes = !verdicts.plans.list.is_empty()
            || run.setting.recipes != [None; 2]
            || verdicts.links.iter().flatten().any(|link| link.recipes != [None; 2]);
        if let Some((_, search)) = self.wide.as_mut().filter(|_| verdicts.may_borrow && has_recipes)
        {
            let unsure = (0..verdicts.list.len()).filter(|&i| verdicts.list[i].may_borrow());
            let new =
                unsure.filter_map(|i| Some((i, borrow(search, run, i, texts.get(i), ahead)?)));
            Vec::from_iter(new).into_iter().for_each(|(index, answer)| verdicts.set(index, answer));
        }
        self.leaner.lean((&mut self.cascade, &mut self.words), place, verdicts, ahead, texts);
    }

    /// Lowers the confidence of `verdicts` by the chance of a flaw. Returns the likely flaws.
    pub fn audit(&mut self, texts: Texts, verdicts: &mut [Verdict]) -> &[(usize, Flaw)] {
        let auditor = self.auditor.get_or_insert_with(|| Auditor::new(self.setup));
        auditor.audit(&mut self.words, texts, verdicts)
    }

    /// Gives `verdict` the language that fits `text`, which a verdict on a key alone may lack.
    pub fn name_language(&mut self, text: &[u8], verdict: &mut Verdict) {
        if self.setup.languages.models.len() > 1 && !verdict.key.is_planned {
            verdict.lang =
                self.cascade.rescorer.language(text, verdict.key).unwrap_or(verdict.lang);
        }
    }
}
