"""Settings: `NEARHIRE_*` environment variables first, then `settings.toml` in the home folder."""

import tomllib
from pathlib import Path

import platformdirs
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from graphdb.errors import NearhireError
from graphdb.server import ServerOptions
from ml.cluster.config import ClusterConfig
from ml.config import MatchingConfig
from ml.fairness.config import FairnessConfig
from ml.renewal.config import RefreshConfig


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="NEARHIRE_", env_nested_delimiter="__", env_ignore_empty=True, frozen=True
    )

    neo4j_uri: str | None = None
    """The user's own server. Without it, nearhire runs a local one."""
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr = SecretStr("")
    neo4j_database: str | None = None
    app_password: SecretStr = SecretStr("")
    """What the explorer asks for. With it, the explorer may listen beyond loopback."""
    filter_columns: tuple[str, ...] = ()
    """The user's own columns of members that the explorer offers as filters."""
    list_log_days: int = Field(default=365, ge=0, le=36_500)
    """How long the log of shown lists is kept. With 0 there is none."""
    server: ServerOptions = ServerOptions()
    matching: MatchingConfig = MatchingConfig()
    refresh: RefreshConfig = RefreshConfig()
    cluster: ClusterConfig = ClusterConfig()
    fairness: FairnessConfig = FairnessConfig()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def default_home() -> Path:
    return platformdirs.user_data_path("nearhire", appauthor=False)


def read_settings(home: Path) -> Settings:
    file = home / "settings.toml"
    try:
        return Settings(**(tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}))
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise NearhireError(f"Bad setting in {file} or a NEARHIRE_ variable. {faults}.") from error
    except ValueError as error:
        raise NearhireError(f"Cannot read the settings ({file} and NEARHIRE_ variables): {error}") from error
