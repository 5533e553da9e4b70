//! The standard native functions, `math.*` and `deque.*`.
//!
//! The functions process arrays one element at a time from the first, so overlapping arguments behave as on a robot.

use super::native_call::Call;
use super::{deque, trigonometry};
use crate::aseba::message::Fault;

type Function = fn(&mut Call<'_>, &mut u16) -> Result<usize, Fault>;

/// A native function from Aseba's standard library (`math.*` or `deque.*`), which any node may offer.
#[derive(Clone, Copy)]
pub struct Standard {
    function: Function,
    /// Whether the function is slow for each element on the robot's 16-bit processor, as a long multiplication or a
    /// division is.
    pub is_slow: bool,
}

impl Standard {
    pub fn named(name: &str) -> Option<Self> {
        let function: Function = match name {
            "math.copy" => |call, _| call.map(|[a]| Ok(a)),
            "math.fill" => |call, _| fill(call),
            "math.addscalar" => |call, _| add_scalar(call),
            "math.add" => |call, _| call.map(|[a, b]| Ok(a.wrapping_add(b))),
            "math.sub" => |call, _| call.map(|[a, b]| Ok(a.wrapping_sub(b))),
            "math.mul" => |call, _| call.map(|[a, b]| Ok(a.wrapping_mul(b))),
            "math.div" => |call, _| call.map(|[a, b]| divide(a.into(), b)),
            "math.min" => |call, _| call.map(|[a, b]| Ok(a.min(b))),
            "math.max" => |call, _| call.map(|[a, b]| Ok(a.max(b))),
            "math.clamp" => |call, _| call.map(|[a, low, high]| Ok(if a > high { high } else { a.max(low) })),
            "math.dot" => |call, _| dot(call),
            "math.stat" => |call, _| statistics(call),
            "math.argbounds" => |call, _| positions_of_bounds(call),
            "math.sort" => |call, _| sort(call),
            "math.muldiv" => |call, _| call.map(|[a, b, c]| divide(i32::from(a) * i32::from(b), c)),
            "math.atan2" => |call, _| call.map(|[y, x]| Ok(trigonometry::atan2(y, x))),
            "math.sin" => |call, _| call.map(|[angle]| Ok(trigonometry::sin(angle))),
            "math.cos" => |call, _| call.map(|[angle]| Ok(trigonometry::cos(angle))),
            "math.rot2" => |call, _| rotate(call),
            "math.sqrt" => |call, _| {
                call.map(|[a]| {
                    a.checked_isqrt()
                        .ok_or_else(|| Fault::Specific("Negative input to sqrt".to_owned()))
                })
            },
            "math.rand" => |call, state| {
                call.map(|[]| {
                    *state = state.wrapping_mul(25173).wrapping_add(13849);
                    Ok(*state as i16)
                })
            },
            "deque.size" => |call, _| deque::size(call),
            "deque.get" => |call, _| deque::get(call),
            "deque.set" => |call, _| deque::set(call),
            "deque.insert" => |call, _| deque::insert(call),
            "deque.erase" => |call, _| deque::erase(call),
            "deque.push_front" => |call, _| deque::push(call, deque::End::Front),
            "deque.push_back" => |call, _| deque::push(call, deque::End::Back),
            "deque.pop_front" => |call, _| deque::pop(call, deque::End::Front),
            "deque.pop_back" => |call, _| deque::pop(call, deque::End::Back),
            _ => return None,
        };
        let quick = [
            "copy",
            "fill",
            "addscalar",
            "add",
            "sub",
            "mul",
            "min",
            "max",
            "clamp",
            "dot",
            "stat",
            "argbounds",
        ];
        Some(Self {
            function,
            is_slow: !quick.contains(&name.trim_start_matches("math.")),
        })
    }

    /// Runs the function, and returns how many array elements it processed. `random` is the state of the generator
    /// behind `math.rand`.
    pub fn run(self, call: &mut Call<'_>, random: &mut u16) -> Result<usize, Fault> {
        (self.function)(call, random)
    }
}

fn divide(dividend: i32, divisor: i16) -> Result<i16, Fault> {
    dividend
        .checked_div(divisor.into())
        .map(|quotient| quotient as i16)
        .ok_or(Fault::DivisionByZero)
}

fn fill(call: &mut Call<'_>) -> Result<usize, Fault> {
    let [destination] = call.take()?;
    let [value] = call.values()?;
    let [length] = call.take()?;
    call.array(destination, length)?.fill(value);
    Ok(length)
}

fn add_scalar(call: &mut Call<'_>) -> Result<usize, Fault> {
    let [destination, source] = call.take()?;
    let [scalar] = call.values()?;
    let [length] = call.take()?;
    call.check(&[destination, source], length)?;
    for element in 0..length {
        call.memory[destination + element] = call.memory[source + element].wrapping_add(scalar);
    }
    Ok(length)
}

fn dot(call: &mut Call<'_>) -> Result<usize, Fault> {
    let [destination, a, b] = call.take()?;
    let [shift] = call.values()?;
    let [length] = call.take()?;
    call.check(&[a, b], length)?;
    let products = call.memory[a..a + length]
        .iter()
        .zip(&call.memory[b..])
        .map(|(a, b)| i32::from(*a) * i32::from(*b));
    let sum = products.fold(0, i32::wrapping_add);
    *call.word(destination)? = if shift > 32 {
        0
    } else {
        sum.wrapping_shr(shift as u32) as i16
    };
    Ok(length)
}

fn statistics(call: &mut Call<'_>) -> Result<usize, Fault> {
    let [source, least, greatest, mean, length] = call.take()?;
    call.check(&[source], length)?;
    call.check(&[least, greatest, mean], 1)?;
    let memory = &mut *call.memory;
    let mut sum = 0;
    for element in 0..length {
        let value = memory[source + element];
        if element == 0 || value < memory[least] {
            memory[least] = value;
        }
        if element == 0 || value > memory[greatest] {
            memory[greatest] = value;
        }
        sum += i32::from(value);
    }
    if let Some(average) = sum.checked_div(length as i32) {
        memory[mean] = average as i16;
    }
    Ok(length)
}

fn positions_of_bounds(call: &mut Call<'_>) -> Result<usize, Fault> {
    let [source, where_least, where_greatest, length] = call.take()?;
    let mut least = i16::MAX;
    let mut greatest = i16::MIN;
    for element in 0..length {
        let value = *call.word(source + element)?;
        if value < least {
            least = value;
            *call.word(where_least)? = element as i16;
        }
        if value > greatest {
            greatest = value;
            *call.word(where_greatest)? = element as i16;
        }
    }
    Ok(length)
}

fn sort(call: &mut Call<'_>) -> Result<usize, Fault> {
    let [array, length] = call.take()?;
    call.array(array, length)?.sort_unstable();
    Ok(length)
}

fn rotate(call: &mut Call<'_>) -> Result<usize, Fault> {
    let [destination, source] = call.take()?;
    let [angle] = call.values()?;
    let source = call.array(source, 2)?;
    let [x, y, cos, sin] = [source[0], source[1], trigonometry::cos(angle), trigonometry::sin(angle)].map(i32::from);
    let turned = [cos * x - sin * y, cos * y + sin * x].map(|part| (part >> 15) as i16);
    call.array(destination, 2)?.copy_from_slice(&turned);
    Ok(2)
}
