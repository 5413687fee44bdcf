//! Stepping through the inputs of a run. An input that turns out to be an archive gives way to its
//! members, which are listed only as the run reaches them.

use crate::input::{Input, Members};

/// An input or a member, with the number of the given input that it comes from.
#[derive(Clone)]
pub struct Numbered<'a> {
    pub number: usize,
    pub input: Input<'a>,
}

/// The archive whose members are being stepped through.
struct OpenArchive<'a> {
    /// The number of the input that is the archive.
    number: usize,
    members: Members<'a>,
    /// The next member, once it has been looked at.
    next: Option<Input<'a>>,
    is_live: bool,
}

/// The inputs and members that are still to come.
pub struct Cursor<'a> {
    /// The given inputs that have not been taken.
    rest: &'a [Input<'a>],
    /// The number of the first of `rest` in the run.
    next_number: usize,
    archive: Option<OpenArchive<'a>>,
}

impl<'a> Cursor<'a> {
    /// A cursor before the first of `inputs`, which has `first_number` in the run.
    pub fn new(inputs: &'a [Input<'a>], first_number: usize) -> Self {
        Self { rest: inputs, next_number: first_number, archive: None }
    }

    /// The next input or member. Looking at a member moves its archive on, so the member before must
    /// have been read by then, unless that member is small.
    pub fn peek(&mut self) -> Option<&Input<'a>> {
        if let Some(archive) = self.archive.as_mut().filter(|archive| archive.next.is_none()) {
            archive.next = archive.members.next();
        }
        self.archive.take_if(|archive| archive.next.is_none());
        self.archive.as_ref().map_or(self.rest.first(), |archive| archive.next.as_ref())
    }

    /// Takes the input or member that [`Self::peek`] shows, if `is_wanted` accepts it.
    pub fn take_if(&mut self, is_wanted: impl FnOnce(&Input) -> bool) -> Option<Numbered<'a>> {
        self.peek().filter(|input| is_wanted(input))?;
        if let Some(archive) = &mut self.archive {
            return archive.next.take().map(|input| Numbered { number: archive.number, input });
        }
        let input = self.rest.split_off_first()?.clone();
        self.next_number += 1;
        Some(Numbered { number: self.next_number - 1, input })
    }

    /// Has `members` come next. They are those of `archive`, the input that was taken last.
    pub fn enter(&mut self, archive: &Numbered, members: Members<'a>) {
        let is_live = archive.input.live;
        self.archive = Some(OpenArchive { number: archive.number, members, next: None, is_live });
    }

    /// Whether the next input or member may be long in coming. An archive may end at any member, so
    /// the input after the archive counts too.
    pub fn is_live(&self) -> bool {
        self.archive.as_ref().is_some_and(|archive| archive.is_live)
            || self.rest.first().is_some_and(|input| input.live)
    }

    /// Whether the members of an archive are being stepped through.
    pub fn is_in_archive(&self) -> bool {
        self.archive.is_some()
    }

    /// The given inputs that have not been taken.
    pub fn rest(&self) -> &'a [Input<'a>] {
        self.rest
    }
}
