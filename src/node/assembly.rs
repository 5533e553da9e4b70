//! Putting a description together from bursts that each lack some frames.
//!
//! The frames carry no numbers, but their order is kept. So each burst shows which of its parts comes
//! before which, and a list is complete once that leaves only one possible order.

use std::collections::HashSet;

use crate::aseba::description::{Description, Native, Variable};
use crate::aseba::message::{Head, Report};

/// Far more parts than any node has.
const MAX_PARTS: usize = 1024;

#[derive(Clone, Debug)]
struct List<T> {
    parts: Vec<T>,
    /// Pairs of indices into `parts`, seen one after the other.
    successions: HashSet<(usize, usize)>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { parts: Vec::new(), successions: HashSet::new() }
    }
}

impl<T: Clone + PartialEq> List<T> {
    fn add(&mut self, part: &T, previous: Option<usize>) -> usize {
        let index = self.parts.iter().position(|known| known == part).unwrap_or_else(|| {
            self.parts.push(part.clone());
            self.parts.len() - 1
        });
        self.successions.extend(previous.filter(|previous| *previous != index).map(|previous| (previous, index)));
        index
    }

    fn in_order(&self) -> Result<Vec<T>, Incomplete> {
        let mut predecessors = vec![0; self.parts.len()];
        self.successions.iter().for_each(|(_, later)| predecessors[*later] += 1);
        let mut ready: Vec<usize> = (0..self.parts.len()).filter(|index| predecessors[*index] == 0).collect();
        let (mut ordered, mut is_certain) = (Vec::new(), true);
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

#[derive(PartialEq)]
enum Incomplete {
    Unordered,
    Contradictory,
}

#[derive(Clone, Debug, Default)]
pub struct Assembly {
    head: Option<Head>,
    variables: List<Variable>,
    events: List<String>,
    natives: List<Native>,
    /// The last part heard: which list it is of, and its index there.
    last: Option<(usize, usize)>,
}

impl Assembly {
    /// Whether `report` was part of a description.
    pub fn add(&mut self, report: &Report) -> bool {
        let last = self.last;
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
        let limits = self.expected().unwrap_or([MAX_PARTS; 3]);
        if self.counts().iter().zip(limits).any(|(count, limit)| *count > limit.min(MAX_PARTS)) {
            *self = Self::default();
        }
        true
    }

    fn counts(&self) -> [usize; 3] {
        [self.variables.parts.len(), self.events.parts.len(), self.natives.parts.len()]
    }

    fn expected(&self) -> Option<[usize; 3]> {
        self.head.as_ref().map(|head| [head.variables, head.events, head.natives].map(usize::from))
    }

    /// The description, if it is certain by now. Parts that contradict each other are all thrown away.
    pub fn finish(&mut self) -> Option<Description> {
        if self.expected()? != self.counts() {
            return None;
        }
        let Head { name, protocol, bytecode_size, stack_size, variables_size, .. } = self.head.clone()?;
        let lists =
            (|| Ok::<_, Incomplete>((self.variables.in_order()?, self.events.in_order()?, self.natives.in_order()?)))();
        if lists.as_ref().err() == Some(&Incomplete::Contradictory) {
            *self = Self::default();
        }
        let (variables, events, natives) = lists.ok()?;
        Some(Description { name, protocol, bytecode_size, variables_size, stack_size, variables, events, natives })
    }
}
