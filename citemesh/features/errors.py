from citemesh.runtime.errors import InputError


class FeatureError(InputError):
    """A family is unknown, has the wrong shape, or cannot be computed for these documents."""

    @classmethod
    def for_empty(cls, label: str) -> FeatureError:
        return cls(
            f"{label} has no feature that two of these documents share, so it can teach nothing; "
            "`citemesh features` shows what each family covers"
        )
