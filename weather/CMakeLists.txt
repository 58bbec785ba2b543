isobar_library(weather PUBLIC isobar::base)
