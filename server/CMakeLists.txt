pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

isobar_library(server PRIVATE
    isobar::history
    isobar::query
    isobar::status
    PkgConfig::JANSSON
    PkgConfig::MICROHTTPD
)
target_compile_definitions(isobar_server PRIVATE ISOBAR_VERSION="${PROJECT_VERSION}")

find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "Chart.js 3, from Debian's libjs-chart.js")
file(GLOB assets CONFIGURE_DEPENDS assets/*.css assets/*.js assets/*.json assets/*.svg)
isobar_embed(isobar_server web_assets ${assets} ${CHART_JS})
