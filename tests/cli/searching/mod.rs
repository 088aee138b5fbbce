//! Rules, searches and styles.
