isobar_library(history PUBLIC isobar::base)
