"""Random regressions of very different shapes and scales, and what R makes of them."""

import numpy as np

from support.r import run_r

PREDICTORS = [
    "a",
    "a + b + g",
    "a * g",
    "g * h + a",
    "g:a + b",
    "a + a:g + flag",
    "0 + g + h + a",
    "a + flag - 1",
    "a:g + h - 1",
    "(a + b + g)^2 - a:b",
    "b:a + a + b",
    "g + g:h",
    "a*b*flag",
    "log(w) + sqrt(w) + I(a^2) + a",
    "log2(w) + I((a - 2*b)/1000) + exp(-k/2)",
    "factor(k) + log10(w + 0.5) * flag",
    "as.factor(k):a + I(1/w) + I(-b^2)",
    "`dose in mg` * h + body.mass",
    ".",
    ". - g - b",
    ". + I(w^0.5)",
    "body.mass * `dose in mg` + log(w) * h + I(body.mass^2) + factor(k) + flag + a + b + g",
    "I(body.mass/1e5):log(`dose in mg`^2 + 1):factor(k):sqrt(w) + a",
]
RESPONSES = ["y", "y", "y", "log(y^2)", "-1/sqrt(y^2 + 1)", "I(y/100)"]

_SCRIPT = """
options(useFancyQuotes = FALSE)
lapply(input, function(case) {
  data <- data.frame(case$data, check.names = FALSE)
  fit_to <- function(text) {
    formula <- str2lang(text)
    if (case$logistic) {
      if (is.character(data$y)) data$y <- factor(data$y)
      eval(bquote(glm(.(formula), family = "binomial", data = data)))
    } else eval(bquote(lm(.(formula), data = data)))
  }
  fit <- fit_to(case$formula)
  small <- fit_to(case$small)
  table <- if (nobs(small) == nobs(fit)) {
    if (case$logistic) anova(small, fit, test = "Chisq") else anova(small, fit)
  }
  new <- predict(fit, data[complete.cases(data), ])
  list(
    summary = capture.output(summary(fit)), anova = if (length(table)) capture.output(table),
    estimates = I(unname(coef(fit))), covariance = unname(vcov(fit)), aic = AIC(fit),
    fitted = unname(fitted(fit)), link = I(unname(new))
  )
})
"""


def random_case(seed):
    rng = np.random.default_rng(seed)
    logistic = seed % 3 == 0
    predictors = PREDICTORS[seed // 3 % len(PREDICTORS)]
    tiny = len(predictors) < 6 and rng.random() < 0.5
    n = int(rng.integers(7, 12) if tiny else rng.integers(120, 300))

    def numbers():
        return (rng.normal(size=n) + rng.choice([0, 3])) * 10 ** rng.uniform(-3, 4)

    data = {name: numbers() for name in ("a", "b", "dose in mg", "body.mass")}
    data |= {
        "w": rng.uniform(0.5, 40, n),
        "k": rng.choice([2, 4, 10], n),
        "g": rng.choice(["sand", "clay", "loam"], n),
        "h": rng.choice(["urban", "a rather remote place"], n),
        "flag": rng.random(n) < 0.5,
    }
    strength = 10 ** rng.uniform(-1, 0.2 if logistic else 2.5)
    signal = strength * (data["a"] - data["a"].mean()) / data["a"].std() + (data["g"] == "clay")
    if logistic:
        outcome = signal + rng.logistic(size=n) > 0
        data["y"] = [outcome, outcome * 1, np.where(outcome, "yes", "no")][rng.integers(3)]
    else:
        data["y"] = (signal + rng.normal(size=n)) * 10 ** rng.uniform(-4, 6)
    data = {name: column.tolist() for name, column in data.items()}
    for name in ("y", "b", "g"):
        if rng.random() < 0.2:
            data[name][rng.integers(n)] = None
    response = "y" if logistic else rng.choice(RESPONSES)
    return {
        "logistic": logistic,
        "formula": f"{response} ~ {predictors}",
        "small": f"{response} ~ 1",
        "data": data,
    }


def fit_in_r(cases):
    return run_r(_SCRIPT, cases)


def trimmed(lines):
    """R's lines as one text, without trailing spaces or blank lines around it."""
    return "\n".join(line.rstrip() for line in lines).strip("\n")
