//! What a node says about itself, which is all a compiler needs to know.

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Description {
    pub name: String,
    pub protocol: u16,
    pub bytecode_size: u16,
    pub variables_size: u16,
    pub stack_size: u16,
    /// In memory order, from address 0.
    pub variables: Vec<Variable>,
    pub events: Vec<String>,
    pub natives: Vec<Native>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Variable {
    pub name: String,
    pub size: u16,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Native {
    pub name: String,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Parameter {
    pub name: String,
    /// Parameters with the same negative size take arrays of any one length.
    pub size: i16,
}

/// Where a variable lives in a node's memory, in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub address: usize,
    pub size: usize,
}

impl Place {
    pub fn end(self) -> usize {
        self.address + self.size
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.address..self.end()
    }
}

impl Description {
    pub fn places(&self) -> impl Iterator<Item = (&str, Place)> {
        self.variables.iter().scan(0, |next, variable| {
            let place = Place {
                address: *next,
                size: variable.size.into(),
            };
            *next = place.end();
            Some((variable.name.as_str(), place))
        })
    }

    pub fn place(&self, name: &str) -> Option<Place> {
        self.places().find(|(known, _)| *known == name).map(|(_, place)| place)
    }

    /// The top light, the two at the bottom and the circle, which are variables from firmware 13 on.
    pub fn lights(&self) -> Option<Place> {
        let address = self.place("leds.top")?.address;
        let size = self.place("leds.circle")?.end().checked_sub(address)?;
        Some(Place { address, size })
    }

    /// How many words its own variables take. A program's come after them.
    pub fn own_words(&self) -> usize {
        self.places().last().map_or(0, |(_, place)| place.end())
    }

    /// Judged by its variables, because simulators let users rename the node.
    pub fn is_thymio(&self) -> bool {
        ["motor.left.target", "prox.ground.delta", "button.center"]
            .iter()
            .all(|name| self.place(name).is_some())
    }
}
