isobar_unit_tests(weather isobar::weather)
