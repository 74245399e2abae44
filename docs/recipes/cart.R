# Draws each column in turn from a tree fitted on the label and the earlier columns. In a config:
#   generators:
#     - name: r_cart
#       command: [Rscript, cart.R, "{train}", "{columns}", "{counts}", "{output}", "{seed}"]
library(rpart)
args <- commandArgs(trailingOnly = TRUE)
read <- function(path, types) {
  read.csv(path, colClasses = types, check.names = FALSE, na.strings = character())
}
columns <- read(args[2], "character")
train <- read(args[1], ifelse(columns$type == "numeric", "numeric", "factor"))
counts <- read(args[3], c("character", "integer"))
set.seed(as.integer(args[5]))

last <- ncol(train)
names(train) <- paste0("v", seq_len(last))
made <- setNames(data.frame(factor(rep(counts$class, counts$count), levels(train[[last]]))),
                 names(train)[last])
for (name in names(train)[-last]) {
  tree <- rpart(reformulate(names(made), name), train, minbucket = 5, cp = 1e-4, xval = 0)
  tree$frame$yval <- seq_len(nrow(tree$frame))  # so that predict() names each row's leaf
  tree$frame$yval2 <- NULL
  donor <- function(leaf) {
    rows <- which(tree$where == leaf)
    if (length(rows)) rows[sample.int(length(rows), 1)] else sample.int(nrow(train), 1)
  }
  made[[name]] <- train[[name]][sapply(predict(tree, made, type = "vector"), donor)]
}
write.csv(setNames(made[names(train)], columns$name), args[4], row.names = FALSE)
