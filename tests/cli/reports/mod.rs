//! Statistics, tables, charts and the report.
