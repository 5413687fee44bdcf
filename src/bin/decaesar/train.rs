//! `decaesar train`: making a language model from the user's own text.

use decaesar::internal::{Counts, ModelSize, Note, ReadOptions, TrainOptions, describe, read_all};

use crate::args::TrainArgs;
use crate::failure::{Failure, Outcome};
use crate::identity::FileId;
use crate::inputs::{self, Listing};
use crate::output_file::{OutputFile, Style};
use crate::report::Reporter;

/// A model that is named after its file takes at most this many bytes of the file's name.
const MOST_NAME_BYTES: usize = 64;

/// What has been read of the training text.
#[derive(Default)]
struct Corpus {
    counts: Counts,
    bytes: usize,
}

pub fn run(args: TrainArgs) -> Outcome {
    let mut reporter = Reporter::new(args.quiet);
    reporter.caution(args.alphabet.as_ref());
    let listing = inputs::list(&args.corpus, None, 1, &mut reporter);
    let Corpus { counts, bytes } = read_corpus(&args, &listing, &mut reporter)?;
    // Any unread input stops the training, since a model of part of the corpus would pass for a
    // model of the whole.
    reporter.close()?;

    let stem = args.output.file_stem().unwrap_or_default().to_string_lossy();
    let name = args.name.as_deref().unwrap_or(&stem[..stem.floor_char_boundary(MOST_NAME_BYTES)]);
    let model = counts
        .finish(&TrainOptions { name, alphabet: args.alphabet.as_ref(), size: ModelSize::Full })
        .map_err(|error| Failure::Io(format!("{}: {error}", args.output.display())))?;
    OutputFile::uncompressed(&args.output, listing.is_private())
        .and_then(|mut file| file.write(&model, Style::Plain).and_then(|()| file.finish(|| true)))
        .map_err(|error| Failure::on(args.output.display(), &error))?;
    reporter.hint(&format!(
        "trained '{name}' on {bytes} bytes; use it with --model {}",
        args.output.display()
    ));
    Ok(())
}

/// Counts the text of every input. An input that cannot be read is noted on `reporter`. Fails if an
/// input is the file that the model is to be written to.
fn read_corpus(args: &TrainArgs, listing: &Listing, reporter: &mut Reporter) -> Outcome<Corpus> {
    let output = FileId::at(&args.output);
    let options = ReadOptions { encoding: args.encoding, ..ReadOptions::default() };
    let mut corpus = Corpus::default();
    for entry in &listing.entries {
        if output.is_some() && entry.id == output {
            return Err(Failure::Io(format!(
                "{}: the model would replace part of its corpus",
                entry.label()
            )));
        }
        let outcome = read_all(&entry.input(false), &options, |text| {
            corpus.bytes += text.len();
            text.split(|byte| b"\r\n".contains(byte)).for_each(|line| corpus.counts.add_text(line));
            Ok(())
        });
        if let Err(error) = outcome {
            reporter.note(entry.label(), &Note::failure(describe(&error)));
        }
    }
    Ok(corpus)
}
