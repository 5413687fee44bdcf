//! The English dictionary: frequencies from CMU Sphinx, capitals from SCOWL, and the words of
//! programs and of chat.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use decaesar::internal::{Counts, EDGE, Role};

use crate::{sphinx, technical};

/// Each role is counted as if from this many words; a word seen under once in them is dropped.
const WORDS: f64 = 3e6;
/// SCOWL's sizes, and the weight of a word of each: the lower the size, the commoner the word.
const SIZES: [(u8, f64); 7] =
    [(10, 32.0), (20, 16.0), (35, 16.0), (40, 8.0), (50, 1.0), (55, 1.0), (60, 0.3)];

/// Short forms that follow numbers. Model-written, since neither source has numerals.
const UNITS: &str = "am pm st nd rd th s k m g x h kg km cm mm mg ml lb lbs oz ft in mi mph kb mb \
    gb tb hz khz mhz ghz ms sec min mins hr hrs pt px usd eur gbp bc ad utc gmt est edt cst cdt \
    pst pdt cet jan feb mar apr may jun jul aug sep oct nov dec";
/// Short forms of letters and chat. Model-written, since a model of speech lacks them.
const SHORTHAND: &str = "ok fyi asap btw lol imo imho omg thx pls ps pps re fw fwd cc bcc eta tbd \
    tba faq brb idk np ty sos rsvp aka etc vs eg ie mr mrs ms dr jr sr inc ltd co www http https \
    com org net edu gov html htm php pdf doc docx xls xlsx ppt txt csv jpg png gif zip exe dll url ctf";
/// Interjections and spellings of chat, the commoner first. Model-written, for the same reason.
const INFORMAL: [&str; 2] = [
    "ok lol yeah yes no hi hey hello thanks thx ty np oh ah hmm hm hmmm haha hehe heh yep yup nope \
    nah ya u ur im dont cant thats didnt doesnt isnt wont ive whats cool k kk wow oops ugh um umm \
    uh er err eh btw brb lmao omg wtf idk tbh imo pls plz sorry okay bye yo xd",
    "hahaha hahah hah ha hehehe hee lmfao rofl roflmao lolol lulz afk bbl bbiab gtg ttyl cya nvm nm \
    afaik iirc ymmv rtfm ftw fwiw irl jk smh ikr ofc rn tho thru cuz coz bc cos ppl sry srsly thnx \
    thanx tnx tks tx tysm yw wb gg gl gn gm wth stfu ffs fml tldr aww aw awww ahh ahhh ahhhh ohh \
    ohhh ooh oooh hmmmm mmm mm mhm uhh uhm ummm erm huh meh bah blah doh duh argh arg grr grrr ew \
    eww oof oi oy whoa woah woo woohoo woot yay yey yikes phew pfft psst shh sigh ouch ack aha ahem \
    yea yeh yah ye yess yeap yeppers naw nop noo nooo okie okey oki alrighty aight hiya heya howdy \
    sup hai hii helo hullo hola ello nite nighty bro bruh dude doh mate gonna wanna gotta kinda \
    sorta dunno lemme gimme ima imma aint yall youre theyre hes shes theres wasnt arent havent \
    hasnt wouldnt couldnt shouldnt werent hows whos wheres heres youll youve itll prob probs prolly \
    def defo obv dat dis wat wut wot wha teh luv gud noob newb newbie pic pics vid vids msg dm pm \
    app apps info admin config distro distros repo repos wifi lappy pc sec atm anyways alot nvr \
    ubuntu debian linux gnome kde nvidia github google youtube facebook twitter reddit discord \
    firefox chrome android iphone wiki blog irc pastebin",
];

type Shares = BTreeMap<String, f64>;

fn shares<'a>(weights: impl IntoIterator<Item = (&'a str, f64)>) -> Shares {
    let mut shares = Shares::new();
    for (word, weight) in weights {
        if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            *shares.entry(word.to_lowercase()).or_default() += weight;
        }
    }
    let total: f64 = shares.values().sum();
    shares.values_mut().for_each(|share| *share /= total);
    shares
}

fn scowl(folder: &Path, list: &str) -> crate::Result<Vec<(String, f64)>> {
    let mut words = Vec::new();
    for (size, weight) in SIZES {
        for variety in ["english", "american", "british"] {
            let file = folder.join(format!("{variety}-{list}.{size}"));
            if file.exists() {
                let text = fs::read(file)?;
                words
                    .extend(String::from_utf8_lossy(&text).lines().map(|w| (w.to_owned(), weight)));
            }
        }
    }
    Ok(words)
}

/// Adds English words to `counts`, and their spelling as a text of about `letters` letters.
pub fn count(sources: &Path, letters: f64, counts: &mut Counts) -> crate::Result<()> {
    let share = sources.join("usr/share");
    let spoken = sphinx::read(&share.join("pocketsphinx/model/en-us/en-us.lm.bin"))?;
    let folder = share.join("dict/scowl");
    let common = scowl(&folder, "words")?;
    let names = [scowl(&folder, "upper")?, scowl(&folder, "proper-names")?].concat();
    let short = scowl(&folder, "abbreviations")?;

    // A dictionary word that is also a name, such as "will", is mostly not the name.
    let is_common: BTreeSet<&str> =
        common.iter().filter(|word| word.1 > 1.0).map(|word| word.0.as_str()).collect();
    let stems = |weigh: &dyn Fn(&sphinx::Word) -> f64| {
        shares(
            spoken.iter().map(|w| (w.text.split(['\'', '.', '-']).next().unwrap_or(""), weigh(w))),
        )
    };
    let every = stems(&|word| word.share);
    let openers = stems(&|word| word.opens);
    let replies =
        stems(&|word| if word.text.contains('\'') { 0.0 } else { word.opens * word.closes });
    let clitics = shares(spoken.iter().filter_map(|w| Some((w.text.split_once('\'')?.1, w.share))));
    let listed = |words: &[(String, f64)], keep: fn(&str) -> bool| {
        shares(words.iter().filter(|(word, _)| keep(word)).map(|(word, weight)| {
            let lower = word.to_lowercase();
            let heard = every.get(&lower).unwrap_or(&0.0);
            let most = if is_common.contains(lower.as_str()) { 2e-5 } else { 3e-4 };
            (word.as_str(), weight * 3e-7 + heard.min(most))
        }))
    };
    let in_capitals = |word: &str| word.len() > 1 && !word.contains(char::is_lowercase);
    let acronyms = listed(&[&short[..], &names[..]].concat(), in_capitals);
    let short = listed(&short, |_| true);
    let names = listed(&names, |word| word.contains(char::is_lowercase));
    let common = shares(common.iter().map(|(word, weight)| (word.as_str(), *weight)));
    let evenly = |list: &str| shares(list.split_whitespace().map(|word| (word, 1.0)));
    let (units, shorthand) = (evenly(UNITS), evenly(SHORTHAND));
    let initials = evenly("a b c d e f g h i j k l m n o p q r s t u v w x y z");
    // In a hex number, six digits in sixteen are letters.
    let mut runs = vec![(String::new(), 1.0)];
    for shorter in 0..1 + 6 + 36 {
        let (run, weight) = runs[shorter].clone();
        runs.extend(('a'..='f').map(|letter| (format!("{run}{letter}"), weight / 16.0)));
    }
    let hex = shares(runs.iter().map(|(run, weight)| (run.as_str(), *weight)));
    let tiers = INFORMAL.iter().zip([8.0, 1.0]);
    let informal =
        shares(tiers.flat_map(|(list, weight)| list.split_whitespace().map(move |w| (w, weight))));
    let counted = technical::count(&sources.join("technical"))?;
    let written = |keep: fn(Role) -> bool| {
        shares(counted.iter().filter(|e| keep(e.0.1)).map(|(word, &weight)| (&*word.0, weight)))
    };
    let jargon = written(|_| true);
    let (types, constants) = (written(|role| role == Role::Title), written(|r| r == Role::Upper));

    let mixtures: [(Role, &[(&Shares, f64)]); 7] = [
        (
            Role::Any,
            &[
                (&every, 0.83),
                (&jargon, 0.115),
                (&informal, 0.015),
                (&common, 0.025),
                (&names, 0.005),
                (&short, 0.004),
                (&shorthand, 0.006),
            ],
        ),
        (
            Role::Title,
            &[
                (&openers, 0.52),
                (&names, 0.34),
                (&types, 0.07),
                (&informal, 0.01),
                (&shorthand, 0.03),
                (&initials, 0.03),
            ],
        ),
        (
            Role::Upper,
            &[
                (&acronyms, 0.45),
                (&constants, 0.17),
                (&informal, 0.03),
                (&shorthand, 0.15),
                (&replies, 0.1),
                (&openers, 0.1),
            ],
        ),
        (
            Role::Alone,
            &[
                (&replies, 0.5),
                (&names, 0.22),
                (&informal, 0.12),
                (&jargon, 0.06),
                (&shorthand, 0.05),
                (&initials, 0.05),
            ],
        ),
        (Role::Clitic, &[(&clitics, 1.0)]),
        (Role::Unit, &[(&units, 0.48), (&evenly("am pm th"), 0.37), (&hex, 0.15)]),
        (Role::Code, &[(&hex, 0.8), (&evenly("x"), 0.2)]),
    ];
    for (role, sources) in mixtures {
        let mut mixed = BTreeMap::<&str, f64>::new();
        for (source, part) in sources {
            source.iter().for_each(|(word, share)| *mixed.entry(word).or_default() += part * share);
        }
        // A capital or a number tells less, so those roles keep fewer rare words.
        let floor = if role == Role::Any { 1.0 } else { 10.0 };
        for (word, share) in mixed.into_iter().filter(|&(_, share)| share * WORDS >= floor) {
            counts.add_word(word, role, share * WORDS);
        }
    }
    // Speech adds the "I" and "you" that news lacks, and names add spellings that both lack.
    let words = letters / 4.0;
    for (source, part) in [
        (&every, 0.7),
        (&jargon, 0.2),
        (&clitics, 0.03),
        (&names, 0.05),
        (&short, 0.005),
        (&shorthand, 0.005),
    ] {
        source.iter().for_each(|(word, share)| counts.add_spelling(word, part * share * words));
    }
    // A letter that is drawn out, as in "nooooo", must cost alike whichever it is.
    for letter in 'a'..='z' {
        counts.add_gram([letter, letter, letter, EDGE], 60.0);
        ('a'..='z').for_each(|next| counts.add_gram([letter, letter, letter, next], 2.0));
    }
    Ok(())
}
