isobar_unit_tests(server isobar::server isobar::base)
