"""Filter in Fanfold, load in pandas, save as Feather:  python3 to_pandas.py adults.feather psam_pus?.csv"""

import subprocess
import sys

import pandas as pd  # type: ignore

output, *files = sys.argv[1:]
command = ["csvfilter", "AGEP >= 18 && PINCP > 1000", "-c", "SERIALNO,ST,AGEP,PINCP", "--", *files]

with subprocess.Popen(command, stdout=subprocess.PIPE) as tool:
    # As text, codes keep their zeros.
    adults = pd.read_csv(tool.stdout, dtype={"SERIALNO": str, "ST": str})
# A table that an error cut short looks whole.
if tool.returncode != 0:
    sys.exit(1)

adults.to_feather(output)
