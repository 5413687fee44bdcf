//! `decaesar train`: a model from the user's own text.

use decaesar::internal::{Counts, Note, ReadOptions, TrainOptions, describe, read_all};

use crate::args::TrainArgs;
use crate::failure::{Failure, Outcome};
use crate::identity::FileId;
use crate::inputs;
use crate::output_file::{OutputFile, Style};
use crate::report::Reporter;

pub fn run(args: TrainArgs) -> Outcome {
    let mut reporter = Reporter::new(args.quiet);
    reporter.caution(args.alphabet.as_ref());
    let listing = inputs::list(&args.corpus, None, 1, &mut reporter);
    let output = FileId::at(&args.output);
    let options = ReadOptions { encoding: args.encoding, ..ReadOptions::default() };
    let (mut counts, mut bytes) = (Counts::default(), 0);
    for entry in &listing.entries {
        if output.is_some() && entry.id == output {
            return Err(Failure::Io(format!(
                "{}: the model would replace part of its corpus",
                entry.label()
            )));
        }
        let read = read_all(&entry.input(false), &options, |text| {
            bytes += text.len();
            text.split(|byte| b"\r\n".contains(byte)).for_each(|line| counts.add_text(line));
            Ok(())
        });
        if let Err(error) = read {
            reporter.note(entry.label(), &Note::failure(describe(&error)));
        }
    }
    // A model of part of the corpus would pass for the whole.
    reporter.close()?;

    let stem = args.output.file_stem().unwrap_or_default().to_string_lossy();
    let name = args.name.as_deref().unwrap_or(&stem[..stem.floor_char_boundary(64)]);
    let model = counts
        .finish(&TrainOptions { name, alphabet: args.alphabet.as_ref(), compact: false })
        .map_err(|error| Failure::Io(format!("{}: {error}", args.output.display())))?;
    OutputFile::plain(&args.output, listing.is_private())
        .and_then(|mut file| file.write(&model, Style::Plain).and_then(|()| file.finish(|| true)))
        .map_err(|error| Failure::on(args.output.display(), &error))?;
    reporter.hint(&format!(
        "trained '{name}' on {bytes} bytes; use it with --model {}",
        args.output.display()
    ));
    Ok(())
}
