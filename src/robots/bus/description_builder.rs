//! Assembles a node's description (its variables, events and native functions) from several transmissions, each of
//! which may have lost some frames. One transmission of the whole description is called a burst.
//!
//! The frames carry no sequence numbers, but they arrive in order. Each burst therefore shows which parts come before
//! which, and a list is complete once only one order fits all bursts. That takes many bursts on a lossy link. As a
//! shortcut, if all received parts match a released firmware, the order is taken from that firmware, and so are the
//! numbers of the missing frames. Even then, every part has to be received.

use std::collections::HashSet;

use crate::aseba::description::{Description, Native, Variable};
use crate::aseba::firmware::Firmware;
use crate::aseba::message::{HEAD_FRAGMENT, Head, Report};

/// The most parts accepted in one list of a description. No real node comes near this limit.
const MAX_PARTS: usize = 1024;

/// The three lists of a description: variables, event names and native functions.
type Lists = (Vec<Variable>, Vec<String>, Vec<Native>);

#[derive(Clone, Debug)]
struct List<T> {
    parts: Vec<T>,
    /// Pairs `(earlier, later)` of indices into `parts`, for two parts that were received one directly after the other.
    successions: HashSet<(usize, usize)>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self {
            parts: Vec::new(),
            successions: HashSet::new(),
        }
    }
}

impl<T: Clone + PartialEq> List<T> {
    fn add(&mut self, part: &T, previous: Option<usize>) -> usize {
        let index = self.parts.iter().position(|known| known == part).unwrap_or_else(|| {
            self.parts.push(part.clone());
            self.parts.len() - 1
        });
        self.successions.extend(
            previous
                .filter(|previous| *previous != index)
                .map(|previous| (previous, index)),
        );
        index
    }

    /// Whether the complete list `whole` contains every received part, in an order consistent with their arrival.
    fn agrees_with(&self, whole: &[T]) -> bool {
        let places: Option<Vec<usize>> = self
            .parts
            .iter()
            .map(|part| whole.iter().position(|known| known == part))
            .collect();
        places.is_some_and(|places| {
            self.successions
                .iter()
                .all(|(earlier, later)| places[*earlier] < places[*later])
        })
    }

    /// For each part of the complete list `whole`, whether that part has been received.
    fn heard_of<'a>(&'a self, whole: &'a [T]) -> impl Iterator<Item = bool> {
        whole.iter().map(|part| self.parts.contains(part))
    }

    fn in_order(&self) -> Result<Vec<T>, Incomplete> {
        let mut predecessors = vec![0; self.parts.len()];
        for (_, later) in &self.successions {
            predecessors[*later] += 1;
        }
        let mut ready: Vec<usize> = (0..self.parts.len())
            .filter(|index| predecessors[*index] == 0)
            .collect();
        let mut ordered = Vec::new();
        let mut is_certain = true;
        while let Some(next) = ready.pop() {
            is_certain &= ready.is_empty();
            ordered.push(self.parts[next].clone());
            for (_, later) in self.successions.iter().filter(|(earlier, _)| *earlier == next) {
                predecessors[*later] -= 1;
                ready.extend((predecessors[*later] == 0).then_some(*later));
            }
        }
        match (ordered.len() == self.parts.len(), is_certain) {
            (false, _) => Err(Incomplete::Contradictory),
            (true, false) => Err(Incomplete::Unordered),
            (true, true) => Ok(ordered),
        }
    }
}

enum Incomplete {
    Unordered,
    Contradictory,
}

#[derive(Clone, Debug, Default)]
pub struct DescriptionBuilder {
    head: Option<Head>,
    variables: List<Variable>,
    events: List<String>,
    natives: List<Native>,
    /// The last part received, as its list (0 variables, 1 events, 2 native functions) and its index in that list.
    last: Option<(usize, usize)>,
    /// True while frames are requested one by one. Their order of arrival then says nothing about their order in
    /// the description.
    expects_fragments: bool,
    frames_heard: usize,
}

impl DescriptionBuilder {
    /// Records `report` if it is part of a description, and returns whether it was.
    pub fn add(&mut self, report: &Report) -> bool {
        let last = self.last.filter(|_| !self.expects_fragments);
        let previous = |list| last.filter(|(known, _)| *known == list).map(|(_, index)| index);
        self.last = match report {
            Report::Head(head) => {
                self.head = Some(head.clone());
                None
            }
            Report::Variable(variable) => Some((0, self.variables.add(variable, previous(0)))),
            Report::LocalEvent(event) => Some((1, self.events.add(event, previous(1)))),
            Report::Native(native) => Some((2, self.natives.add(native, previous(2)))),
            _ => return false,
        };
        self.frames_heard += 1;
        let limits = self.expected().unwrap_or([MAX_PARTS; 3]);
        if self
            .counts()
            .iter()
            .zip(limits)
            .any(|(count, limit)| *count > limit.min(MAX_PARTS))
        {
            *self = Self::default();
        }
        true
    }

    pub fn expect_fragments(&mut self, expects_fragments: bool) {
        self.expects_fragments = expects_fragments;
        self.last = None;
    }

    /// The number of distinct description frames received so far, including the head.
    pub fn parts(&self) -> usize {
        usize::from(self.head.is_some()) + self.counts().iter().sum::<usize>()
    }

    pub fn is_from_one_burst(&self) -> bool {
        self.frames_heard == self.parts() && !self.expects_fragments
    }

    /// The numbers of the missing frames, which can be requested one by one. Returns `None` if the numbers are unknown,
    /// in which case the whole description must be requested again.
    pub fn missing_fragments(&self) -> Option<Vec<i16>> {
        if self.head.is_none() {
            return (self.parts() > 0).then(|| vec![HEAD_FRAGMENT]);
        }
        let released = self.released_firmware()?;
        let heard = self.variables.heard_of(&released.variables);
        let heard = heard
            .chain(self.events.heard_of(&released.events))
            .chain(self.natives.heard_of(&released.natives));
        Some(
            (0..)
                .zip(heard)
                .filter(|(_, is_heard)| !is_heard)
                .map(|(number, _)| number)
                .collect(),
        )
    }

    /// The description of a released firmware that matches every part received so far, if there is one.
    fn released_firmware(&self) -> Option<Description> {
        let protocol = self.head.as_ref()?.protocol;
        Firmware::all()
            .filter(|firmware| firmware.protocol() == protocol)
            .map(Firmware::description)
            .find(|known| {
                self.expected() == Some([known.variables.len(), known.events.len(), known.natives.len()])
                    && self.variables.agrees_with(&known.variables)
                    && self.events.agrees_with(&known.events)
                    && self.natives.agrees_with(&known.natives)
            })
    }

    fn counts(&self) -> [usize; 3] {
        [
            self.variables.parts.len(),
            self.events.parts.len(),
            self.natives.parts.len(),
        ]
    }

    fn expected(&self) -> Option<[usize; 3]> {
        self.head
            .as_ref()
            .map(|head| [head.variables, head.events, head.natives].map(usize::from))
    }

    /// Returns the description once all parts have arrived and their order is known. If the observed orders contradict
    /// each other, the builder discards everything and starts again.
    pub fn finish(&mut self) -> Option<Description> {
        if self.expected()? != self.counts() {
            return None;
        }
        let Head {
            name,
            protocol,
            bytecode_size,
            stack_size,
            variables_size,
            ..
        } = self.head.clone()?;
        let (variables, events, natives) = match self.lists_in_order() {
            Ok(lists) => lists,
            Err(Incomplete::Unordered) => self
                .released_firmware()
                .map(|known| (known.variables, known.events, known.natives))?,
            Err(Incomplete::Contradictory) => {
                *self = Self::default();
                return None;
            }
        };
        Some(Description {
            name,
            protocol,
            bytecode_size,
            variables_size,
            stack_size,
            variables,
            events,
            natives,
        })
    }

    fn lists_in_order(&self) -> Result<Lists, Incomplete> {
        Ok((
            self.variables.in_order()?,
            self.events.in_order()?,
            self.natives.in_order()?,
        ))
    }
}
