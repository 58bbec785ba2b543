isobar_library(status PUBLIC isobar::query isobar::dfs)
