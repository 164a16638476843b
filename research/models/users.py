from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.translation import gettext_lazy as _


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str, password: str | None = None, *, is_admin: bool = False) -> "User":
        user = self.model(email=email.strip().lower(), is_admin=is_admin)
        user.set_password(password)
        user.save()
        return user


class User(AbstractBaseUser):
    email = models.EmailField(_("email"), unique=True)
    is_admin = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    limits = models.JSONField(default=dict)  # those that differ from the installation's, by kind
    joined = models.DateTimeField(auto_now_add=True)

    USERNAME_FIELD = EMAIL_FIELD = "email"
    objects: ClassVar[UserManager] = UserManager()
