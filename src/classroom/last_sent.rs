//! Remembers what a viewer was last sent, so that a view is sent only when it has changed.

#[derive(Debug)]
pub struct LastSent<T>(Option<T>);

impl<T> Default for LastSent<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone + PartialEq> LastSent<T> {
    /// For a viewer that assumes `initial` until it is sent something else.
    pub fn assuming(initial: T) -> Self {
        Self(Some(initial))
    }

    #[cfg(feature = "native")]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Records `view` as sent, and returns whether it differs from the view before. If it does, the caller must send it.
    pub fn update(&mut self, view: &T) -> bool {
        let has_changed = self.0.as_ref() != Some(view);
        if has_changed {
            self.0 = Some(view.clone());
        }
        has_changed
    }
}
