isobar_unit_tests(base isobar::base)
