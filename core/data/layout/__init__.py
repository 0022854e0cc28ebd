"""Where the table lies in a grid."""
