# Cross-validate mgcv's default smooth. Reads pair, x, y and fold as CSV on standard input, and
# writes each row's prediction and 95% prediction interval. A negative fold is never held out.
suppressMessages(library(mgcv))

rows <- read.csv(file("stdin"))
results <- matrix(NA, nrow(rows), 3)
held_out_sets <- split(seq_len(nrow(rows)), rows[c("pair", "fold")], drop = TRUE)
for (held_out in held_out_sets) {
  first <- rows[held_out[1], ]
  if (first$fold < 0) next
  training <- rows[rows$pair == first$pair & rows$fold != first$fold, ]
  basis_size <- min(10, length(unique(training$x)) - 1)
  formula <- if (basis_size < 3) y ~ x else y ~ s(x, k = basis_size)  # a spline needs k >= 3
  model <- gam(formula, data = training, method = "REML")
  predicted <- predict(model, rows[held_out, ], se.fit = TRUE)
  half_width <- qt(0.975, model$df.residual) * sqrt(predicted$se.fit^2 + model$sig2)
  results[held_out, ] <- c(predicted$fit, predicted$fit - half_width, predicted$fit + half_width)
}
write.table(results, sep = ",", na = "nan", row.names = FALSE, col.names = FALSE)
