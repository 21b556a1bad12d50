# Writes the two files beside it.
trees <- data.frame(
  length = c(5.1, 6.2, NA, 7.4), rings = c(3L, NA, 5L, 6L), kind = factor(c("oak", "elm", NA, "épicéa")),
  shade = ordered(c("low", "high", "medium", "low"), c("low", "medium", "high")),
  seen = as.Date(c("2024-07-01", NA, "1969-12-31", "2025-01-02")),
  felled = as.POSIXct("2024-07-01 23:30:00", tz = "Asia/Tokyo") + 3600 * 0:3,
  took = as.difftime(c(45.5, 1, NA, 2), units = "hours"), alive = c(TRUE, FALSE, NA, TRUE),
  note = c("a", NA, "c", "d"), row.names = c("t1", "t2", "t3", "t4")
)
trees$pair <- matrix(1:8, 4)
saveRDS(trees, "trees.rds", compress = "xz")
square <- function(x) x^2
line <- lm(length ~ rings, trees)
small <- data.frame(x = 1)
save(square, small, line, trees, file = "workspace.rda")
