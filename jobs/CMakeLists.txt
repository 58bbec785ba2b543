isobar_library(jobs
    PUBLIC isobar::mapreduce
    PRIVATE isobar::weather
)
