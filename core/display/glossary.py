"""One line on each term, shown on hover or focus wherever it heads a column or labels a figure."""

import re

GLOSSARY = {
    "Estimate": "The least-squares value of the coefficient.",
    "Std. error": "How much the estimate would vary from sample to sample, as a standard deviation.",
    "t": "The estimate divided by its standard error.",
    "p": "The chance of a result at least this far from the hypothesis, if the hypothesis were true.",
    "F": "Variation explained per degree of freedom, over the residual variance. Near 1 when nothing is there.",
    "df": "Degrees of freedom: the number of independent pieces of information.",
    "Residual df": "The number of rows less the number of coefficients.",
    "Standardised": "The coefficient once the response and numeric predictors are z-scores; dummies stay 0 and 1.",
    "R²": "The share of the response's variation about its mean that the model explains.",
    "Uncentred R²": "Without an intercept, variation is measured from zero. It cannot be set beside an ordinary R².",
    "Adjusted R²": "R², less what this many predictors would gain by chance.",
    "Residual SD": "The typical distance of a row from its fitted value; with weights, of a row of weight one.",
    "AIC": "Misfit plus 2 for each coefficient. Lower is better, among models of the same response and rows.",
    "BIC": "Misfit plus log(n) for each coefficient, so it favours smaller models than AIC does.",
    "RSS": "Residual sum of squares: the variation that the model leaves unexplained.",
    "Sum of squares": "Variation, as a sum of squared differences.",
    "Extra sum of squares": "How much the RSS falls when the terms are added.",
    "Mean square": "The sum of squares divided by its degrees of freedom.",
    "Partial r": "The correlation of term and response, once the other terms are taken out of both.",
    "Semipartial r": "The correlation once the others are taken out of the term alone. Its square is the R² it adds.",
    "VIF": "Variance inflation factor: how many times larger a variance is for the overlap with other terms.",
    "Tolerance": "1 / VIF: the share of a predictor's variation that the others do not explain.",
    "SE inflation": "How many times larger the standard error is than with uncorrelated predictors.",
    "Eigenvalue": "The predictors' spread along one principal direction. Near zero means a near dependency.",
    "Condition index": "The square root of the ratio of the largest eigenvalue to this one.",
    "Leverage": "How unusual a row's predictors are, from 0 to 1: its pull on its own fitted value.",
    "Studentised residual": "The residual in standard errors, estimated without that row.",
    "Cook's distance": "How far all fitted values move when the row is left out.",
    "DFFITS": "How far the row's own fitted value moves when it is left out, in standard errors.",
    "Covariance": "The sum of the products of two variables' deviations from their means, over n − 1.",
    "Correlation": "The covariance over the two standard deviations: from −1 to 1, and without units.",
    "Sum of products": "For each row, x's deviation from its mean times y's; then all of them added up.",
    "Slope": "How much the fitted response changes when the predictor rises by one.",
    "Intercept": "The fitted response where every predictor is zero.",
    "SD in theory": "The slope's true standard error when all assumptions hold: σ over the root of Σ(x − x̄)².",
    "Trace of H": "The sum of the leverages, which is always the number of coefficients.",
    "Coverage": "The share of the samples whose interval holds the true value.",
    "R² on new data": "How much less the squared error is than from guessing the old mean. It can be negative.",
    "IQR": "Interquartile range: the width of the middle half of the values.",
    "CV": "Coefficient of variation: the standard deviation as a share of the mean.",
    "Cp": "Mallows' Cp: near the number of coefficients when the model leaves out nothing that matters.",
    "ΔR²": "How much R² rises when the terms are added.",
    "ΔAIC": "How much AIC changes when the terms are added. Below zero favours adding them.",
    "Wald": "A test of how far the larger model's estimates lie from the hypothesis.",
    "Likelihood ratio": "A test of how much more likely the data is under the larger model.",
    "Lagrange multiplier": "A test of how much of the smaller model's residuals the added terms explain.",
    "Bootstrap SE": "The standard deviation of the estimate over resamples of the rows.",
    "Root mean squared error": "The typical size of a prediction's miss, in the response's units.",
    "Leave-one-out error": "The root mean squared error when each row is predicted from all the others.",
}
# Labels that hold a level or degrees of freedom.
_PATTERNS = {
    r"F on .* df": GLOSSARY["F"],
    r"Percentile [\d.]+% from": "The middle of the estimates from resamples of the rows.",
    r"BCa [\d.]+% from": "The percentile interval, corrected for bias and skew.",
    r"[\d.]+% from": "An interval made so that it holds the true value in this share of samples.",
}


def meaning(label: str) -> str | None:
    patterned = (text for pattern, text in _PATTERNS.items() if re.fullmatch(pattern, label))
    return GLOSSARY.get(label) or next(patterned, None)


def apart(name: str) -> str:
    """A user's name as a heading. A hair space keeps it from being taken for a term of ours."""
    return name + "\u200a" * bool(meaning(name))
