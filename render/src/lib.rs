//! Draws diagrams and reports as SVG, PNG and HTML.
