//! The description that an Aseba node sends of itself: its memory sizes, variables, events and native functions. The
//! compiler needs nothing else about the node.

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Description {
    pub name: String,
    pub protocol: u16,
    pub bytecode_size: u16,
    pub variables_size: u16,
    pub stack_size: u16,
    /// The node's built-in variables, in memory order from address 0.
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
    /// The argument's size in words. A negative size accepts an array of any length, but parameters with the same
    /// negative size must be given arrays of equal length.
    pub size: i16,
}

/// The address and size of a variable in a node's memory, both in words.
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

    /// The memory range of the LED variables: the top light, the two bottom lights and the circle. `None` before
    /// firmware 13, where the LEDs are not variables.
    pub fn lights(&self) -> Option<Place> {
        let address = self.place("leds.top")?.address;
        let size = self.place("leds.circle")?.end().checked_sub(address)?;
        Some(Place { address, size })
    }

    /// The number of words that the node's built-in variables occupy. A program's variables are placed after them.
    pub fn builtin_variable_words(&self) -> usize {
        self.places().last().map_or(0, |(_, place)| place.end())
    }

    /// Whether the node is a Thymio. The test uses the node's variables and not its name, because simulators let users
    /// rename a node.
    pub fn is_thymio(&self) -> bool {
        ["motor.left.target", "prox.ground.delta", "button.center"]
            .iter()
            .all(|name| self.place(name).is_some())
    }
}
