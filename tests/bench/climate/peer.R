# Usage: Rscript peer.R FILE fixed|auto
# Prints the best time of a fit with its forecast, in seconds, then d, D, the AICc and the model.
suppressMessages(library(forecast))
arguments <- commandArgs(trailingOnly = TRUE)
y <- ts(read.csv(arguments[1])$value, frequency = 12)

if (arguments[2] == "auto") {
    seconds <- system.time(forecast(model <- auto.arima(y), h = 12))[["elapsed"]]
} else {
    fit <- function() predict(arima(y, c(1, 0, 1), c(0, 1, 1)), n.ahead = 12)
    seconds <- min(replicate(3, system.time(fit())[["elapsed"]]))
    model <- Arima(y, c(1, 0, 1), c(0, 1, 1))
}
order <- model$arma
cat(seconds, order[6], order[7], sprintf("%.3f", model$aicc),
    sprintf("(%d,%d,%d)(%d,%d,%d)\n", order[1], order[6], order[2], order[3], order[7], order[4]))
