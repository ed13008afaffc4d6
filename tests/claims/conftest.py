import pytest

from symevidence.claims import Claim, verify_claim


@pytest.fixture
def check():
    def check(*parts, digits=15, **keys):
        return verify_claim(
            Claim.from_mapping({k: v for part in (*parts, keys) for k, v in part.items()}), digits
        )

    return check
