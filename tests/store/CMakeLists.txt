isobar_unit_tests(store isobar::store)
