//! The white space of a simulated state file. Each top-level field, resource and object starts a
//! line, so that two states can be compared line by line without the size of fully indented JSON.

use std::io::{Result, Write};

use serde_json::ser::Formatter;

#[derive(Default)]
pub(super) struct ObjectPerLine {
    /// The arrays and objects that are open, outermost first.
    open: Vec<Container>,
    /// Whether the array that was opened last has no items so far.
    is_array_empty: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Container {
    Array,
    Object,
}

impl ObjectPerLine {
    fn is_top_level(&self) -> bool {
        self.open.len() == 1
    }

    /// The indentation of the open array's items, if they each get a line.
    fn item_indent(&self) -> Option<usize> {
        use Container::{Array, Object};

        match self.open[..] {
            // The only array at the top level is `resources`, and the only one in a resource is
            // `instances`.
            [Object, Array] => Some(4),
            [Object, Array, Object, Array] => Some(6),
            _ => None,
        }
    }
}

fn new_line<W: ?Sized + Write>(out: &mut W, indent: usize) -> Result<()> {
    write!(out, "\n{:indent$}", "")
}

impl Formatter for ObjectPerLine {
    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.open.push(Container::Object);
        out.write_all(b"{")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, is_first: bool) -> Result<()> {
        if !is_first {
            out.write_all(b",")?;
        }
        if self.is_top_level() {
            new_line(out, 2)?;
        }
        Ok(())
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        out.write_all(if self.is_top_level() { b": " } else { b":" })
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        out.write_all(if self.is_top_level() { b"\n}\n" } else { b"}" })?;
        self.open.pop();
        Ok(())
    }

    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.open.push(Container::Array);
        self.is_array_empty = true;
        out.write_all(b"[")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, is_first: bool) -> Result<()> {
        if !is_first {
            out.write_all(b",")?;
        }
        match self.item_indent() {
            Some(indent) => new_line(out, indent),
            None => Ok(()),
        }
    }

    fn end_array_value<W: ?Sized + Write>(&mut self, _: &mut W) -> Result<()> {
        self.is_array_empty = false;
        Ok(())
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        if let Some(indent) = self.item_indent()
            && !self.is_array_empty
        {
            new_line(out, indent - 2)?;
        }
        self.open.pop();
        out.write_all(b"]")
    }
}
