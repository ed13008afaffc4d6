"""Every limit on input and work. Each is set well above real use."""

DEFAULT_DIGITS = 15
MAX_DIGITS = 10_000
MAX_ARRAY_SIZE = 10_000_000  # values from one call of `formula.evaluate`
MAX_INPUT_EXPONENT = 1000  # no number in a problem is above ten to this power

# Text
MAX_TEXT_LENGTH = 20_000
MAX_NESTING = 50
MAX_NUMBER_DIGITS = 20_000  # of an exact number's numerator or denominator, however it is written

# Work: seconds' worth of counted work for one evaluation at up to 100 digits. It grows with the digits.
WORK_SECONDS = 4
MAX_WORK_SECONDS = 120
MAX_EXACT_BITS = 2_000_000  # past this a rational result is given as proved digits only
# Of working precision, beyond twice what the digits need. Integrals and searches get a tenth of it.
MAX_EXTRA_BITS = 20_000

# Claims
MAX_EXPONENT_DIGITS = 17  # of the power of ten in a printed number
MAX_FRACTION_DIGITS = 4_000  # of each part of a printed fraction
MAX_CLAIMS_FILE_BYTES = 50_000_000
MAX_ROUNDED_NUMBERS = 1000  # of one claim
MAX_BOX_SPLITS = 2_000  # in one search over rounded inputs, which also stops after WORK_SECONDS
DIAGNOSIS_SECONDS = 2  # of counted work, after which no further slip is tried

# Formulas in text: sympy works on constants as soon as it sees them, so their size is bounded first
MAX_RADICAND_DIGITS = 500  # of the exact numbers under the roots of one product
MAX_ARGUMENT_DIGITS = 100  # before the point, in a constant exponent or argument of a function
MAX_FUNCTION_NESTING = 8  # functions within functions, on which the time that sympy takes is exponential
MAX_OPENED_POWER = 50  # that sympy may multiply out to find a real part; a higher one is left as written
READING_SECONDS = 5  # of processor time: a deadline in case sympy stalls
MAX_OPERANDS = 1_000  # terms of one sum, or factors of one product, that are not plain numbers
MAX_FORMULA_PARTS = 20_000  # symbols, numbers and operations, once the definitions are written out
MAX_ARGUMENT_PARTS = 500  # the same, in the arguments of a named density or special function
MAX_LETTER_RUN = 100  # letters side by side, or in a subscript
MAX_READINGS = 32  # of one ambiguous formula
MAX_LEFT_SIDE_POWER = 20  # in the left side of an equation, such as B^2; past it the side is left unchecked

# Several parameters
MAX_STATEMENTS = 100  # of a model and its prior together
MAX_INTEGRAL_DIMENSIONS = 2  # that are left when the rules have closed what they can
MAX_FAR_CUTS_PER_BIT = 10  # of precision, in bounding the far tails of a double integrand
MAX_SAMPLE_SIZE = 10_000_000
MAX_SAMPLE_DIGITS = 1_000_000_000  # of all the numbers of one list, over their common denominator
MAX_FACTORS = 4  # of an ANOVA: five would have 7,580 models
MAX_STUDIES = 200  # t tests with a common effect
MAX_CELLS = 200  # of a multinomial or a contingency table
MAX_MULTINOMIAL_WORK = 3_000_000  # outcomes listed by its exact test, times their size in kilobits

# Tables and figures
MAX_TABLE_LINE = 2_000_000  # characters
MAX_HEADER_ROW = 100  # the header is one of this many first rows that are not blank
MAX_WORKBOOK_BYTES = 4_000_000_000  # of an .xlsx file once unpacked
MAX_WORKBOOK_TEXT_BYTES = 300_000_000  # of each part of it that is not a sheet, as those are read whole
MAX_CURVE_POINTS = 10_000

# Proving two formulas identical
MAX_IDENTITY_TERMS = 300  # of one polynomial, once multiplied out
MAX_CASES = 60  # of one formula, limit or proof; the rest are named as left out

# Finite spaces and limits of formulas
MAX_TABLE_ENTRIES = 1_000_000
MAX_SYMBOLIC_ENTRIES = 500  # different entries of one table that are not rational
MAX_ANCILLARY_OUTCOMES = 20  # the search for ancillaries visits every set of outcomes
MAX_ANCILLARIES = 10_000  # ancillary events, and partitions into them, that one search lists
MAX_SERIES_TERMS = 8  # of the expansions from which a limit is read

# Papers
MAX_PAPER_BYTES = 500_000_000  # of a PDF or Word file, the latter unpacked
MAX_PAPER_CHARACTERS = 20_000_000
MAX_PAPER_NUMBERS = 100_000  # named numbers in one paper, such as t = 2.5 or M = 3.1
MAX_RESULT_NUMBERS = 50  # reported with one test; further ones are not tied to it
MAX_MACRO_LENGTH = 200  # a longer LaTeX macro is not notation, and is left as it stands
MAX_STATED_PRIORS = 20  # tried on one result, the nearest first

# Formulas in finite tables are multiplied out and factored
MAX_TABLE_DEGREE = 200
MAX_TABLE_TERMS = 10_000
