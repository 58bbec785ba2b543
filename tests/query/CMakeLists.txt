isobar_unit_tests(query isobar::query)
